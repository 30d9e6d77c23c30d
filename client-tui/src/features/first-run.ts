import { setTimeout as sleep } from "node:timers/promises";
import { type Result, chooseMode } from "#protocol";
import { trustChoices } from "#protocol/actions/first-run";
import { trustTexts } from "#protocol/messages/common/trust";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/setup";
import type { App, Extension } from "../app/extension.ts";
import { TYPING_PAUSE_MS } from "../app/requests.ts";
import { choose } from "../panels/choice.ts";
import { shortPath } from "../text/short-path.ts";
import { bold, muted, span, wrap } from "../text/styled.ts";
import { setUpProvider } from "./provider-setup.ts";
import { askForKey } from "./settings.ts";

/** Asks whether a folder's own files may load. Returns false if the user backs out. */
async function askForTrust(app: App, cancelLabel: string): Promise<boolean> {
  const { cwd } = app.folderParams;
  const { folder, offers, runs } = await app.client.request("trust/get", { cwd });
  const explanation = trustTexts.explanation();
  const level = await choose(app, {
    title: trustTexts.title(),
    body: (width) =>
      [
        [bold(shortPath(folder))],
        [muted(explanation)],
        ...(offers.length > 0
          ? [[span(`\n${trustTexts.offers({ offers: offers.join(", ") })}`)]]
          : []),
        ...(runs.length > 0
          ? [
              [
                span(`\n${trustTexts.runsOutside()}\n${runs.join("\n")}`, {
                  color: "warning",
                }),
              ],
            ]
          : []),
      ].flatMap((line) => wrap(line, width)),
    choices: trustChoices(),
    cancelLabel,
  });
  if (level) await app.client.request("trust/set", { cwd, level });
  return level !== undefined;
}

/** Trust, a key and the default mode, as far as they are missing. Returns false if the user quits. */
export async function firstRun(app: App, config: Result<"config/read">): Promise<boolean> {
  const asksForTrust = config.trust === "unknown";
  // With `--model`, the default provider's key may be one that is not needed.
  const asksForKey = !config.hasKey && !app.options.settings.model?.includes("/");
  // The end of a prompt that is being typed ahead must not answer these.
  while (
    (asksForTrust || asksForKey) &&
    !app.composer.isEmpty &&
    Date.now() - app.lastKeyAt < TYPING_PAUSE_MS
  )
    await sleep(TYPING_PAUSE_MS);
  if (asksForTrust && !(await askForTrust(app, keyHints.quit()))) return false;
  if (asksForKey && !(await askForKey(app, config.provider, keyHints.otherProviders())))
    await setUpProvider(app);
  if (!asksForTrust && !asksForKey) return true;
  if (config.mode === undefined) {
    const body = texts.modeBody();
    const mode = await chooseMode(app, {
      title: texts.modeTitle(),
      body,
      initial: "auto-edit",
      cancelLabel: keyHints.skip(),
    });
    await app.setConfig("mode", mode ?? "auto-edit");
  }
  await app.readConfig();
  return true;
}

export const trust: Extension = {
  commands: {
    async trust({ app }) {
      if (!(await askForTrust(app, keyHints.cancel()))) return;
      const { trust: level } = await app.readConfig();
      app.notify(trustTexts.changed({ level }));
    },
  },
};
