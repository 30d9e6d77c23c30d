// The app in Chromium: its weight, a long session against a short one, streaming, and idling.
import { setTimeout as sleep } from "node:timers/promises";
import { firstPaintBytes, launchBrowser } from "../support/app.ts";
import { afterTest } from "../support/cleanup.ts";
import { inOrder, say } from "../support/script.ts";
import { createWorld } from "../support/world.ts";
import {
  benchmark,
  cpuMilliseconds,
  lightClient,
  median,
  report,
  scaled,
  sessionOf,
} from "./support.ts";

const RUNS = Math.max(3, scaled(11));
const CHUNKS = scaled(20_000);
/** They come in bursts of this many, a few milliseconds apart: far faster than from any model. */
const BURST = 20;
const IDLE_MS = 5000;
/** V8 tidies its heap for a while after the last work. */
const SETTLE_MS = 20_000;
/** The page tests its connection every 20 seconds; a poll would show in every window. */
const IDLE_WINDOWS = Math.max(3, scaled(7));

const sentence = (n) =>
  `Step ${n} keeps the **total** in \`cents\`, as [the guide](https://example.com) says. `;
const statement = (n) =>
  `export const sum${n} = (items: Item[]) => total(items, "cents") + ${n}; // Rounded.\n`;
const kinds = {
  prose: (n) => (n % 20 === 0 ? `\n\n## Part ${n}\n\n` : n % 4 === 0 ? "\n\n" : "") + sentence(n),
  "one paragraph": sentence,
  "one code block": (n) => (n === 0 ? "```ts\n" : "") + statement(n),
  "one list": (n) => `- ${sentence(n)}\n`,
};

/** A word to a chunk. */
function chunksOf(part) {
  const chunks = [];
  for (let n = 0; chunks.length < CHUNKS; n++) chunks.push(...part(n).match(/\s*\S+\s*/g));
  return [...chunks.slice(0, CHUNKS), " THE-END"];
}

const streamed = (chunks) => ({
  async raw(response) {
    const frame = (delta, finish_reason = null) =>
      `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const [index, content] of chunks.entries()) {
      response.write(frame({ content }));
      if (index % BURST === 0) await sleep(4);
    }
    response.end(`${frame({}, "stop")}data: [DONE]\n\n`);
  },
});

const browser = await launchBrowser();

async function openApp(script) {
  const w = await createWorld({
    config: "auto_memory = false\nrecap_after_minutes = 0",
    git: false,
    script,
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  afterTest(() => page.close());
  await page.goto((await w.ok(["web", "--no-open"])).trim());
  await page.locator(".welcome").waitFor();
  return { page, client: await lightClient(w) };
}

/**
 * Goes to a session, and gives the time until a frame has shown an element whose text ends so.
 * It looks once a frame, and at little, so as to add next to nothing to the page's work.
 */
const timeToShow = (page, sessionId, selector, text) =>
  page.evaluate(`new Promise((done) => {
    const start = performance.now();
    location.hash = "#/session/${sessionId}";
    const look = () => {
      const last = [...document.querySelectorAll("${selector}")].at(-1);
      const isShown = last?.checkVisibility({ visibilityProperty: true }) && last.textContent.trim().endsWith("${text}");
      if (isShown) setTimeout(() => done(performance.now() - start));
      else requestAnimationFrame(look);
    };
    look();
  })`);

/** The tasks of the page's own thread during `work`, in milliseconds of the clock and of CPU. */
async function tasksDuring(page, work) {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const threads = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
  return traceEvents
    .filter(({ name, dur }) => name === "RunTask" && dur)
    .filter((task) => threads.some(({ pid, tid }) => pid === task.pid && tid === task.tid))
    .map(({ dur, tdur = 0 }) => ({ clock: dur / 1000, cpu: tdur / 1000 }));
}

const longest = (tasks, measure) => tasks.reduce((most, task) => Math.max(most, task[measure]), 0);

await benchmark("The app, streaming", async () => {
  report("before the first paint, gzipped", firstPaintBytes() / 1000, "KB", { atMost: 150 });
  const replies = Object.values(kinds).map((part) => streamed(chunksOf(part)));
  const { page, client } = await openApp(inOrder(...replies));
  for (const kind of Object.keys(kinds)) {
    const sessionId = await client.open({ title: kind });
    await timeToShow(page, sessionId, "h1", kind);
    const tasks = await tasksDuring(page, async () => {
      await client.turn(sessionId, "Go on");
      await timeToShow(page, sessionId, ".reply", "THE-END");
    });
    report(`longest task in ${CHUNKS} chunks of ${kind}`, longest(tasks, "clock"), "ms", {
      atMost: 50,
    });
    report("  in CPU time", longest(tasks, "cpu"), "ms");
  }
});

await benchmark("The app, with a long session", async () => {
  const { page, client } = await openApp(() =>
    say("A reply with **bold** and `code`.\n\n- one\n- two"),
  );
  const sessions = [];
  for (const size of [100, Math.max(200, scaled(10_000))])
    sessions.push({ size, id: await sessionOf(client, size), times: [] });
  // The two take turns, so that a change in the machine's load falls on both.
  for (let run = 0; run < RUNS; run++) {
    for (const { id, times } of sessions) {
      await timeToShow(page, "none", ".state-title", "cannot be shown");
      times.push(await timeToShow(page, id, ".prompt-text", "LAST"));
    }
  }
  for (const { size, times } of sessions) report(`opening ${size} messages`, median(times), "ms");
  const [short, long] = sessions.map(({ times }) => median(times));
  report("  long against short", long / short, "x", { atMost: 1.5 });

  if (process.platform !== "linux") return;
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  const cpuTime = () => renderers.reduce((sum, { id }) => sum + cpuMilliseconds(id), 0);
  // A caret that blinks is the browser's work, and not the page's.
  await page.evaluate("document.activeElement.blur()");
  await sleep(SETTLE_MS);
  const windows = [];
  while (windows.length < IDLE_WINDOWS) {
    const before = cpuTime();
    await sleep(IDLE_MS);
    windows.push(cpuTime() - before);
  }
  report(`CPU in ${IDLE_MS / 1000} idle seconds, the median window`, median(windows), "ms", {
    atMost: 1,
  });
});

await browser.close();
