// The built `orca` in a real PTY, and its screen as a terminal emulator shows it.
import { createRequire } from "node:module";
import { constants } from "node:os";
import { spawn } from "node-pty";
import { afterTest } from "./cleanup.ts";
import { kill } from "./processes.ts";
import { until } from "./script.ts";
import { createWorld, orcaBin } from "./world.ts";

const { Terminal } = createRequire(import.meta.url)("@xterm/headless");

const CSI = "\u001b[";
const finals = { up: "A", down: "B", right: "C", left: "D", home: "H", end: "F" };
const tildes = { delete: 3, pageup: 5, pagedown: 6 };
const codes = { enter: 13, tab: 9, escape: 27, backspace: 127, space: 32 };
const reports = { wheelup: "<64;1;1M", wheeldown: "<65;1;1M", focus: "I", blur: "O" };

/** What a terminal with the kitty protocol sends for a key such as `ctrl+enter`. */
function bytesOf(key) {
  const [name, ...held] = key.split("+").reverse();
  const bits = held.reduce((sum, each) => sum + { shift: 1, alt: 2, ctrl: 4 }[each], 1);
  if (name in reports) return CSI + reports[name];
  if (name in finals) return `${CSI}1;${bits}${finals[name]}`;
  if (name in tildes) return `${CSI}${tildes[name]};${bits}~`;
  if (!(name in codes) && name.length > 1) throw new Error(`There is no key named ${key}.`);
  return `${CSI}${codes[name] ?? name.codePointAt(0)};${bits}u`;
}

const holds = (text, pattern) =>
  typeof pattern === "string" ? text.includes(pattern) : pattern.test(text);

class Screen {
  /** Every byte that the program wrote. */
  output = "";
  /** The last text that it copied, by OSC 52. */
  clipboard = undefined;
  bells = 0;
  exitCode = undefined;

  constructor(pty) {
    this.pty = pty;
    this.terminal = new Terminal({ cols: pty.cols, rows: pty.rows, allowProposedApi: true });
    this.terminal.onBell(() => this.bells++);
    this.terminal.parser.registerOscHandler(52, (data) => {
      this.clipboard = Buffer.from(data.slice(data.indexOf(";") + 1), "base64").toString();
      return true;
    });
    pty.onData((data) => {
      this.output += data;
      this.terminal.write(data);
    });
    /** Resolves to the exit code, once the last output is on the screen. */
    this.exited = new Promise((resolve) =>
      pty.onExit(({ exitCode, signal }) =>
        this.terminal.write("", () => resolve((this.exitCode = signal ? 128 + signal : exitCode))),
      ),
    );
  }

  /** The visible rows. */
  rows() {
    const buffer = this.terminal.buffer.active;
    return Array.from({ length: this.terminal.rows }, (_, row) =>
      buffer
        .getLine(buffer.baseY + row)
        .translateToString(true)
        .trimEnd(),
    );
  }

  text = () => this.rows().join("\n");

  /** The emulator's cell at the start of `text`, for its colours. Only narrow text may precede it. */
  cellAt(text) {
    const rows = this.rows();
    const row = rows.findIndex((each) => each.includes(text));
    if (row < 0) throw new Error(`${text} is not on the screen:\n${this.text()}`);
    const buffer = this.terminal.buffer.active;
    return buffer.getLine(buffer.baseY + row).getCell(rows[row].indexOf(text));
  }

  /** Waits for `probe`. A failure shows the screen. */
  until(probe, what) {
    return until(probe, what).catch((error) => {
      throw new Error(`${error.message} The screen:\n${this.text()}`);
    });
  }

  /** Waits until every one of these texts or patterns is on the screen. */
  shows = (...patterns) =>
    this.until(() => patterns.every((each) => holds(this.text(), each)), patterns.join(" and "));

  hides = (pattern) => this.until(() => !holds(this.text(), pattern), `${pattern} to go`);

  type = (text) => this.pty.write(text);
  press = (...keys) => this.pty.write(keys.map(bytesOf).join(""));
  paste = (text) => this.pty.write(`${CSI}200~${text.replaceAll("\n", "\r")}${CSI}201~`);

  /** Types a prompt or a slash command, and presses Enter. */
  send(text) {
    this.type(text);
    this.press("enter");
  }

  /** Until typing has paused, a request sits above the composer and leaves the keys to it. */
  takesAnswer = () => /esc \w[\w ]*$/.test(this.text().trimEnd());

  /** Waits for an approval or a question that shows `pattern` and takes keys, then presses these. */
  async answer(pattern, ...keys) {
    await this.until(
      () => holds(this.text(), pattern) && this.takesAnswer(),
      `a panel with ${pattern}`,
    );
    this.press(...keys);
  }

  resize(columns, rows) {
    this.terminal.resize(columns, rows);
    this.pty.resize(columns, rows);
  }

  /** Sends a signal, by default that of a closed window. Resolves to the exit code. */
  signal(name = "SIGHUP") {
    kill(this.pty.pid, constants.signals[name]);
    return this.exited;
  }
}

/** Starts `orca ARGS` in a terminal of its own, in a world from `createWorld`. */
export function openScreen(
  w,
  args = [],
  { columns = 100, rows = 30, env = {}, cwd = w.cwd, command = orcaBin } = {},
) {
  const name = env.TERM ?? "xterm-256color";
  const screen = new Screen(
    spawn(command, args, { name, cols: columns, rows, cwd, env: { ...w.env, ...env } }),
  );
  afterTest(() => screen.exitCode ?? screen.signal("SIGKILL"));
  return screen;
}

/** Like `openScreen`, and waits until a session is open and takes a prompt. */
export async function openTui(w, args = [], options = {}) {
  const tui = openScreen(w, args, options);
  await tui.shows("context left");
  return tui;
}

/** A world in a trusted folder, with the TUI open in it. It takes the options of both. */
export async function startTui({ args = [], columns, rows, env, ...world } = {}) {
  const w = await createWorld(world);
  w.write(`${w.orcaHome}/folder_trust.toml`, `[folders."${w.root}"]\nlevel = "trusted"\n`);
  return { w, tui: await openTui(w, args, { columns, rows, env }) };
}
