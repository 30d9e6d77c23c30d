import { rm } from "node:fs/promises";
import type { Children } from "../../../../base/children.ts";
import { namesIn } from "../../../../base/files.ts";
import { ToolError } from "../../../../base/tool-error.ts";
import type { Intent } from "../../../../policy/intent.ts";
import type { Feature } from "../../../../session/feature.ts";
import { type RunningCall, defineTool } from "../../../../tools/tool.ts";
import type { Turn } from "../../../../turn/turn.ts";
import { BrowserArguments, Visit, required } from "./actions.ts";
import { profilesFolder } from "./chrome.ts";
import { isOnThisMachine, urlToOpen, visitIntent } from "./intents.ts";
import { BrowserWindow } from "./window.ts";

const MAX_BROWSERS = 8;

/** A headless browser for each session that wants one, closed when the session is left. */
export function browser(home: string, children: Children): Feature {
  const windows = new Map<string, Promise<BrowserWindow | undefined>>();

  async function close(sessionId: string): Promise<void> {
    const window = windows.get(sessionId);
    windows.delete(sessionId);
    await (await window)?.close();
  }

  async function windowFor(call: RunningCall<BrowserArguments>): Promise<BrowserWindow> {
    const { sessionId } = call.turn;
    const existing = await windows.get(sessionId);
    if (existing && !existing.isClosed) return existing;
    await close(sessionId);
    if (call.args.action !== "open") throw new ToolError("No page is open. Open one first.");
    if (windows.size >= MAX_BROWSERS)
      throw new ToolError(
        `${MAX_BROWSERS} other sessions have a browser open, which is the limit.`,
      );
    const opening = BrowserWindow.open(children, call);
    windows.set(
      sessionId,
      opening.catch(() => undefined),
    );
    return opening;
  }

  async function intent(args: BrowserArguments, turn: Turn): Promise<Intent> {
    if (args.action === "open") return visitIntent(urlToOpen(required(args, "url"), turn), turn);
    const url = (await windows.get(turn.sessionId))?.gate.shownUrl;
    if (!url) return { action: "read", target: args.action };
    const { target, paths } = visitIntent(url, turn);
    if (!["click", "type", "press"].includes(args.action)) return { action: "read", target, paths };
    // A click can change a local application's data, which plan mode does not do unasked.
    const local = isOnThisMachine(url) && turn.journal.state.settings.mode !== "plan";
    return { action: "network", target, paths, local };
  }

  const tool = defineTool({
    name: "browser",
    description:
      "Use a headless browser on a web page or an HTML file. open and text give the page's text, " +
      "with a ref for each element. Every action reports new console errors.",
    parameters: BrowserArguments,
    intent,
    preview: ({ args }) => JSON.stringify(args),
    async run(call) {
      if (call.args.action !== "close") return new Visit(await windowFor(call), call).perform();
      await close(call.turn.sessionId);
      return { output: "The browser is closed." };
    },
  });

  return {
    tools: () => [tool],
    async start() {
      const leftByCrash = profilesFolder(home);
      if (namesIn(leftByCrash).length > 0)
        await rm(leftByCrash, { recursive: true, force: true }).catch(() => {});
    },
    stop: () => Promise.all([...windows.keys()].map(close)).then(() => {}),
    sessionLeft: (sessionId) => void close(sessionId),
    sessionUnloaded: (sessionId) => void close(sessionId),
    sessionDeleted: close,
  };
}
