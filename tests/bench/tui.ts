// The terminal UI with a warm daemon: start-up, a long session against a short one, and idling.
import { setTimeout as sleep } from "node:timers/promises";
import { openScreen, startTui } from "../support/screen.ts";
import { say } from "../support/script.ts";
import {
  benchmark,
  cpuMilliseconds,
  median,
  millisecondsOf,
  nodeStartTime,
  report,
  scaled,
  sessionOf,
} from "./support.ts";

const RUNS = Math.max(3, scaled(15));
const IDLE_MS = 5000;
/** V8 compacts its heap a few times after a process has gone quiet; a poll would show in every window. */
const IDLE_WINDOWS = 7;

/** Unlike `shows`, this wakes with the output itself. */
const written = (screen, text) =>
  new Promise((resolve) => {
    const from = screen.output.length;
    const listening = screen.pty.onData(() => {
      if (screen.output.includes(text, from)) resolve(listening.dispose());
    });
  });

async function timeToShow(w, args, text) {
  let screen;
  const time = await millisecondsOf(() => written((screen = openScreen(w, args)), text));
  await screen.signal("SIGTERM");
  return time;
}

/** From a key to its frame. Keys are spaced, so that the cap on the frame rate plays no part. */
async function frameTime(screen) {
  await sleep(30);
  const frame = written(screen, "\u001b[?2026l");
  return millisecondsOf(() => (screen.press("shift+up"), frame));
}

await benchmark("The terminal UI", async () => {
  const { w, tui } = await startTui({
    config: "auto_memory = false\nrecap_after_minutes = 0",
    script: () => {
      w.model.requests.length = 0;
      return say("A reply with **bold** and `code`.\n\n- one\n- two");
    },
  });
  await tui.signal("SIGTERM");

  const floor = await nodeStartTime();
  const starts = [];
  for (let run = 0; run < RUNS; run++) starts.push(await timeToShow(w, [], "context left"));
  report("ready for typing, in a new session", median(starts), "ms");
  report("  against node -e 0", median(starts) / floor, "x", { atMost: 8 });

  const client = await w.client();
  const sizes = [100, Math.max(200, scaled(10_000))];
  const sessions = [];
  for (const size of sizes)
    sessions.push({ size, id: await sessionOf(client, size), attach: [], frame: [] });
  // The two take turns, so that a change in the machine's load falls on both.
  for (let run = 0; run < RUNS; run++)
    for (const { id, attach } of sessions) attach.push(await timeToShow(w, ["attach", id], "LAST"));
  for (const session of sessions)
    await (session.screen = openScreen(w, ["attach", session.id])).shows("LAST");
  for (let run = 0; run < 4 * RUNS; run++)
    for (const { screen, frame } of sessions) frame.push(await frameTime(screen));
  for (const what of ["attach", "frame"]) {
    for (const session of sessions)
      report(`${what}, ${session.size} messages`, median(session[what]), "ms");
    report("  long against short", median(sessions[1][what]) / median(sessions[0][what]), "x", {
      atMost: 1.5,
    });
  }

  if (process.platform !== "linux") return;
  const { pid } = sessions[1].screen.pty;
  const windows = [];
  while (windows.length < IDLE_WINDOWS) {
    const before = cpuMilliseconds(pid);
    await sleep(IDLE_MS);
    windows.push(cpuMilliseconds(pid) - before);
  }
  report(`CPU in ${IDLE_MS / 1000} idle seconds, the median window`, median(windows), "ms", {
    atMost: 1,
  });
});
