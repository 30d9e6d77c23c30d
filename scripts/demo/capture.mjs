// `npm run demo:capture`: runs the demo in a terminal emulator, and saves its last screen as docs/tui.svg.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import xterm from "@xterm/headless";
import { spawn } from "node-pty";
import { svgOf } from "./svg.mjs";

const DEADLINE_MS = 60_000;
const size = { cols: 100, rows: 36 };

const terminal = new xterm.Terminal({ ...size, allowProposedApi: true });
const { NO_COLOR: _, COLORFGBG: __, ...env } = process.env;
const demo = spawn(process.execPath, [fileURLToPath(new URL("main.mjs", import.meta.url))], {
  ...size,
  name: "xterm-256color",
  env: { ...env, COLORTERM: "truecolor" },
});

const screenText = () =>
  Array.from({ length: size.rows }, (_, row) =>
    terminal.buffer.active.getLine(row).translateToString(),
  ).join("\n");

let isSaved = false;
function saveIfOver() {
  if (isSaved || !screenText().includes("tests pass now.") || screenText().includes("to interrupt"))
    return;
  writeFileSync(new URL("../../docs/tui.svg", import.meta.url), svgOf(terminal));
  isSaved = true;
  demo.write("/exit\r");
}

setTimeout(() => demo.kill(), DEADLINE_MS).unref();
demo.onData((data) => terminal.write(data, saveIfOver));
demo.onExit(() => {
  console.log(isSaved ? "Saved docs/tui.svg." : `The demo did not reach its end:\n${screenText()}`);
  process.exitCode = isSaved ? 0 : 1;
});
