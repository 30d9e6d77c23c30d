// What the model can do in a browser, and what it is told afterwards.
import { stripVTControlCharacters } from "node:util";
import type { Page } from "playwright-core";
import Type, { type Static } from "typebox";
import { OrcaError, messageOf } from "#protocol";
import { count, oneOf, optional, text } from "#protocol/wire/schema";
import { abortable } from "../../../../base/async.ts";
import { ToolError } from "../../../../base/tool-error.ts";
import type { RunningCall, ToolResult } from "../../../../tools/tool.ts";
import { TIME_LIMIT_MS } from "../download.ts";
import { quoted, quotedPage } from "../quote.ts";
import { urlToOpen } from "./intents.ts";
import type { BrowserWindow } from "./window.ts";

export const BrowserArguments = Type.Object({
  action: oneOf(
    "open",
    "screenshot",
    "click",
    "type",
    "press",
    "scroll",
    "text",
    "console",
    "close",
  ),
  url: optional(text("open: a URL, or a file's path")),
  selector: optional(
    text('click, type, scroll: a ref from the page text ("e5"), CSS, or "text=Save"'),
  ),
  x: optional(Type.Number({ description: "click: a point of the screenshot. scroll: pixels" })),
  y: optional(Type.Number()),
  text: optional(text("type: replaces the field's text, or picks a list's option")),
  key: optional(text('press: "Enter", "Control+a"')),
  offset: optional(count("text: where to go on in a long page")),
});
export type BrowserArguments = Static<typeof BrowserArguments>;

const MAX_STOPS = 5;
const LOAD_MS = 10_000;
const SCROLL_PIXELS = 600;
/** Past the limit of each of Playwright's waits, so only a page that hangs reaches it. */
const HANG_MS = TIME_LIMIT_MS + 10_000;

export function required(args: BrowserArguments, name: "url" | "text" | "key"): string {
  const value = args[name];
  if (value === undefined) throw new ToolError(`The action ${args.action} needs \`${name}\`.`);
  return value;
}

/** `ctrl+a` and `enter` are `Control+a` and `Enter`. */
const keyOf = (given: string) =>
  given
    .replaceAll(/\b[a-z](?=\w)/g, (letter) => letter.toUpperCase())
    .replace(/\bCtrl\b/, "Control")
    .replace(/\bCmd\b/, "Meta")
    .replace(/\bEsc$/, "Escape");

/** A picture or a font that never arrives must not keep the page from being read. */
async function goTo(page: Page, url: URL): Promise<void> {
  await page.goto(url.href, { waitUntil: "domcontentloaded" });
  await page.waitForLoadState("load", { timeout: LOAD_MS }).catch(() => {});
}

async function interact(page: Page, args: BrowserArguments): Promise<unknown> {
  const { action, selector, x, y } = args;
  const element =
    selector && page.locator(selector.replace(/^\[?(?:ref=)?((?:f\d+)?e\d+)\]?$/, "aria-ref=$1"));
  if (action === "press") return page.keyboard.press(keyOf(required(args, "key")));
  if (action === "scroll") {
    if (element) return element.scrollIntoViewIfNeeded();
    return page.mouse.wheel(x ?? 0, y ?? (x ? 0 : SCROLL_PIXELS));
  }
  if (action === "type") {
    const typed = required(args, "text");
    if (!element) return page.keyboard.type(typed);
    const isList = await element.evaluate((node: { tagName: string }) => node.tagName === "SELECT");
    return isList ? element.selectOption(typed) : element.fill(typed);
  }
  if (element) return element.click();
  if (x === undefined || y === undefined)
    throw new ToolError("The action click needs `selector`, or `x` and `y`.");
  return page.mouse.click(x, y);
}

/** One call's work in a window. */
export class Visit {
  constructor(
    private readonly window: BrowserWindow,
    private readonly call: RunningCall<BrowserArguments>,
  ) {}

  async perform(): Promise<ToolResult> {
    const { window, call } = this;
    const { action } = call.args;
    const { gate } = window;
    gate.call = call;
    if (gate.stoppedOnWayTo)
      window.report(`Blocked a move to ${gate.stoppedOnWayTo.href}. To go there, open it.`);
    gate.stoppedOnWayTo = undefined;
    let refusal;
    if (action === "open") {
      const url = urlToOpen(required(call.args, "url"), call.turn);
      await this.bounded(window.clear());
      refusal = (await gate.enter(url, { isAuthorised: true })) ?? (await this.move(url));
    } else if (["click", "type", "press", "scroll"].includes(action)) {
      refusal = await this.move();
    }
    return refusal ? { status: "denied", output: refusal } : this.bounded(this.describe());
  }

  /** Goes to `url`, or does the call's action. Where the gate stops the page, asks, and takes it on. */
  private async move(url?: URL): Promise<string | undefined> {
    const { window, call } = this;
    const { gate } = window;
    for (let stops = 0; stops < MAX_STOPS; stops++) {
      const work = url ? goTo(window.page, url) : interact(window.page, call.args);
      const settled = work.then(() => window.settle());
      await this.bounded(settled).catch((error: unknown) => {
        if (!gate.stoppedOnWayTo || call.turn.signal.aborted) throw error;
      });
      url = gate.stoppedOnWayTo;
      gate.stoppedOnWayTo = undefined;
      if (!url) return undefined;
      const refusal = await gate.enter(url, { isAuthorised: false });
      if (refusal) return `The page tried to go to ${url.href}. ${refusal}`;
    }
    throw new ToolError(`The page went on to another site more than ${MAX_STOPS} times.`);
  }

  private async describe(): Promise<ToolResult> {
    const { window, call } = this;
    const { page } = window;
    const { action, offset } = call.args;
    const { secrets, images } = call.turn;
    const heading = `The browser is at ${page.url().slice(0, 2000)}`;
    const readsPage = ["open", "text", "screenshot"].includes(action);
    const content = readsPage ? await page.ariaSnapshot({ mode: "ai" }) : "";
    const masked = secrets.mask(content);
    const reports = window.takeReports();
    const errors = reports.length > 0 ? quoted(reports.join("\n")) : "No new console errors.";
    if (action === "screenshot") {
      if (masked !== content)
        throw new ToolError(
          "The page shows a secret, which a picture cannot mask. Use the action text.",
        );
      const picture = await page.screenshot({ timeout: TIME_LIMIT_MS });
      return { output: `${heading}\n${errors}`, images: [await images.add(picture)] };
    }
    if (!readsPage) return { output: `${heading}\n${errors}` };
    const { output, truncated } = quotedPage(`Title: ${await page.title()}\n${masked}`, offset);
    return { output: `${heading}\n${output}\n${errors}`, truncated };
  }

  /** Playwright waits for ever on a page whose script never yields. */
  private async bounded<Value>(work: Promise<Value>): Promise<Value> {
    let hasHung = false;
    const timer = setTimeout(() => {
      hasHung = true;
      void this.window.close();
    }, HANG_MS);
    try {
      return await abortable(work, this.call.turn.signal);
    } catch (error) {
      if (hasHung) throw new ToolError("The page stopped responding, so the browser was closed.");
      const [cause = "", log = ""] = stripVTControlCharacters(messageOf(error)).split(
        "\nCall log:",
      );
      const lines = [
        cause.replace(/^\w+\.\w+: /, "").slice(0, 1000),
        ...log.trim().split("\n").slice(-3),
      ];
      throw new OrcaError([...lines, ...this.window.takeReports()].filter(Boolean).join("\n"));
    } finally {
      clearTimeout(timer);
    }
  }
}
