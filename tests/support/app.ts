// The app in a real Chromium, on the real daemon and a fake model. One browser serves a whole file.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "chai";
import { chromium } from "playwright-core";
import { needsProgram } from "./processes.ts";
import { packageRoot } from "./world.ts";

const WIDE = { width: 1280, height: 800 };
const NARROW = { width: 390, height: 780 };
const require = createRequire(import.meta.url);
const axeSource = readFileSync(require.resolve("axe-core/axe.min.js"), "utf8");

/** What a browser logs by itself while the daemon is away. */
const isOutage = (text) => /^WebSocket connection to .* failed/.test(text);

class AppPage {
  /** Console errors, which include refusals by the CSP, uncaught errors, and requests elsewhere. */
  faults = [];

  constructor(page, link) {
    const { origin } = new URL(link);
    this.link = link;
    this.page = page;
    this.prompt = page.getByRole("textbox", { name: "Prompt" });
    this.conversation = page.getByRole("region", { name: "Conversation" });
    this.sidebar = page.getByRole("navigation", { name: "Sidebar" });
    this.dialog = page.getByRole("dialog");
    page.on("pageerror", (error) => this.faults.push(error.stack ?? error.message));
    page.on("console", (line) => {
      if (line.type() === "error" && !isOutage(line.text())) this.faults.push(line.text());
    });
    page.on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && !url.startsWith(`${origin}/`))
        this.faults.push(`Requested ${url}`);
    });
  }

  button = (name, within = this.page) => within.getByRole("button", { name, exact: true });
  /** Waits until the text is in sight, or until it has gone. */
  sees = (text, within = this.page) =>
    within.getByText(text).filter({ visible: true }).first().waitFor();
  lacks = (text, within = this.page) =>
    within.getByText(text).filter({ visible: true }).first().waitFor({ state: "hidden" });
  /** Goes to an address such as `#/settings`, without loading the page again. */
  go = (fragment) => this.page.evaluate((hash) => void (location.hash = hash), fragment);
  sessionId = () => /#\/session\/([^/?]+)/.exec(this.page.url())?.[1];
  outbox = () => this.page.evaluate(`localStorage.getItem("orca.page.outbox")`);
  /** The text of the find bar's current match, if it is in sight. */
  currentMatch = () =>
    this.page.evaluate(`[...(CSS.highlights.get("current-match") ?? [])].filter((range) => {
      const { x, y } = range.getBoundingClientRect();
      return document.elementFromPoint(x + 2, y + 2)?.contains(range.startContainer);
    }).join()`);

  async send(text, key = "Enter") {
    await this.prompt.fill(text);
    await this.prompt.press(key);
  }

  /** Runs the palette's best match. */
  async run(query) {
    await this.page.keyboard.press("ControlOrMeta+k");
    await this.page.getByRole("combobox", { name: "Command palette" }).fill(query);
    await this.page.keyboard.press("Enter");
  }

  async narrow(isNarrow = true) {
    await this.page.setViewportSize(isNarrow ? NARROW : WIDE);
    // The page hears of its new size with the next frame.
    await this.page.evaluate(
      "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))",
    );
  }

  /**
   * Fails if axe finds a fault in what is on the screen. With ORCA_SHOTS set to a folder, it does so
   * in light and dark, wide and narrow, and saves a screenshot of each there.
   */
  async check(name) {
    const { page } = this;
    const folder = process.env.ORCA_SHOTS;
    if (!folder) return this.audit(name);
    const wasNarrow = page.viewportSize().width === NARROW.width;
    for (const isNarrow of wasNarrow ? [true] : [false, true]) {
      await this.narrow(isNarrow);
      for (const colorScheme of ["dark", "light"]) {
        const look = `${name}-${isNarrow ? "narrow" : "wide"}-${colorScheme}`;
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: join(folder, `${look}.png`) });
        await this.audit(look).catch((error) => this.faults.push(error.message));
      }
    }
    await this.narrow(wasNarrow);
  }

  async audit(name) {
    // What the driver evaluates is not subject to the page's CSP.
    if (!(await this.page.evaluate("'axe' in window"))) await this.page.evaluate(axeSource);
    const { violations } = await this.page.evaluate(
      "axe.run({ resultTypes: ['violations'], preload: false })",
    );
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)}\n${failureSummary}`),
    );
    if (found.length > 0) expect.fail(`In ${name}, axe found:\n${found.join("\n")}`);
  }
}

/** The gzipped size of the page and of all that it names. */
export function firstPaintBytes() {
  const read = (name) => readFileSync(join(packageRoot, "dist/web", name));
  const names = String(read("index.html")).match(/assets\/[^"]+/g);
  return ["index.html", ...names].reduce((sum, name) => sum + gzipSync(read(name)).length, 0);
}

export function launchBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], {
    encoding: "utf8",
  }).trim();
  // Chromium's own services find no host but loopback.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"];
  return chromium.launch({ executablePath, args });
}

/**
 * Call it inside a `describe`. The function that it returns opens the link that `orca web` prints
 * in a world, and runs a journey there. That fails if the page has any `faults`. `options` are
 * Playwright's, for a context.
 */
export function useBrowser() {
  let browser;
  before(async function () {
    needsProgram(this, "chromium");
    browser = await launchBrowser();
  });
  after(() => browser?.close());

  return async function inApp(world, journey, options = {}) {
    const link = (await world.ok(["web", "--no-open"])).trim();
    const context = await browser.newContext({
      viewport: WIDE,
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(20_000);
    const app = new AppPage(await context.newPage(), link);
    try {
      await app.page.goto(link);
      await journey(app);
    } catch (error) {
      const folder = process.env.ORCA_SHOTS;
      if (folder) await app.page.screenshot({ path: join(folder, "failure.png") });
      throw new Error([error.message, ...app.faults].join("\n"), { cause: error });
    } finally {
      await context.close();
    }
    if (app.faults.length > 0) expect.fail(app.faults.join("\n"));
  };
}
