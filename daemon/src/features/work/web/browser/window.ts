// A session's browser: the page that it shows, and what has happened there since the last call.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, CDPSession, Page, Request } from "playwright-core";
import type { Children } from "../../../../base/children.ts";
import { ToolError } from "../../../../base/tool-error.ts";
import type { RunningCall } from "../../../../tools/tool.ts";
import { TIME_LIMIT_MS } from "../download.ts";
import { type Chrome, startChrome } from "./chrome.ts";
import { Gate } from "./gate.ts";

const VIEWPORT = { width: 1280, height: 800 };
const ELEMENT_TIMEOUT_MS = 10_000;
/** Time for the timers and requests that an action sets off to begin. */
const QUIET_MS = 150;
/** A page may hold a request open for ever, to hear of changes. */
const MAX_SETTLE_MS = 5000;
const MAX_PAGES = 8;
const MAX_REPORTS = 20;
const MAX_REPORT_LENGTH = 300;

export class BrowserWindow {
  private readonly reports = new Set<string>();
  /** Requests of the latest action whose answers may yet change the page. */
  private readonly awaited = new Set<Request>();
  private readonly closing = new AbortController();
  readonly gate: Gate;

  private constructor(
    private readonly chrome: Chrome,
    private readonly context: BrowserContext,
    devtools: CDPSession,
    call: RunningCall,
  ) {
    setMaxListeners(0, this.closing.signal);
    this.gate = new Gate(devtools, call, this.closing.signal, (line) => this.report(line));
    chrome.browser.on("disconnected", () => this.closing.abort());
    context.setDefaultTimeout(ELEMENT_TIMEOUT_MS);
    context.setDefaultNavigationTimeout(TIME_LIMIT_MS);
    context.on("request", (request) => {
      if (/^(document|script|fetch|xhr)$/.test(request.resourceType())) this.awaited.add(request);
    });
    context.on("requestfinished", (request) => this.awaited.delete(request));
    context.on("requestfailed", (request) => this.awaited.delete(request));
    context.on("weberror", (fault) => {
      const error = fault.error();
      const place = /\n\s+(at .*)/.exec(error.stack ?? "")?.[1];
      this.report(`Uncaught ${String(error)}${place ? ` ${place}` : ""}`);
    });
    context.on("console", (message) => {
      const { url } = message.location();
      if (message.type() !== "error" || url.endsWith("/favicon.ico")) return;
      this.report(`Console error: ${message.text()}${url && ` (${url})`}`);
    });
    context.on("dialog", (dialog) => {
      this.report(`Accepted a dialog: ${dialog.message()}`);
      dialog.accept().catch(() => {});
    });
    context.on("page", () => {
      for (const page of context.pages().slice(0, -MAX_PAGES)) page.close().catch(() => {});
    });
  }

  static async open(children: Children, call: RunningCall): Promise<BrowserWindow> {
    const chrome = await startChrome(children, call.turn);
    try {
      const { browser } = chrome;
      const context = await browser.newContext({ viewport: VIEWPORT, acceptDownloads: false });
      const window = new BrowserWindow(chrome, context, await browser.newBrowserCDPSession(), call);
      await window.gate.start();
      return window;
    } catch (error) {
      await chrome.stop();
      throw error;
    }
  }

  get isClosed(): boolean {
    return this.closing.signal.aborted;
  }

  /** The newest tab, so a link that opens one is followed. */
  get page(): Page {
    const page = this.context.pages().at(-1);
    if (!page) throw new ToolError("The page has closed itself. Open one.");
    return page;
  }

  /** A new tab in place of all others, whose scripts must not act under the next page's admission. */
  async clear(): Promise<void> {
    await Promise.all(this.context.pages().map((page) => page.close()));
    await this.context.newPage();
    this.reports.clear();
  }

  /** Waits until what an action set off has shown its effect. */
  async settle(): Promise<void> {
    const deadline = Date.now() + MAX_SETTLE_MS;
    for (let isBusy = true; isBusy && Date.now() < deadline;) {
      isBusy = this.awaited.size > 0;
      await sleep(QUIET_MS);
      // The answer comes after the page's news of what it has begun. A navigation cuts it off.
      const hasAnswered = await this.page.evaluate("true").catch(() => false);
      isBusy ||= !hasAnswered || this.awaited.size > 0;
    }
    this.awaited.clear();
  }

  report(line: string): void {
    if (this.reports.size >= MAX_REPORTS) this.reports.add("More went wrong than is shown.");
    else this.reports.add(this.gate.call.turn.secrets.mask(line).slice(0, MAX_REPORT_LENGTH));
  }

  takeReports(): string[] {
    const lines = [...this.reports];
    this.reports.clear();
    return lines;
  }

  close(): Promise<void> {
    this.closing.abort();
    return this.chrome.stop();
  }
}
