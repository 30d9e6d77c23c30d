import { type Environment, inert } from "#protocol";
import type { Display, Size } from "./display.ts";
import { type Key, KeyParser } from "./keys.ts";

export interface TerminalListener {
  onKey(key: Key): void;
  /** The size changed, or the screen has come back from another program. */
  onStale(): void;
  /** The terminal is gone, or the process was told to end. */
  onHangUp(signal: NodeJS.Signals): void;
}

/** The user's terminal: raw input, signals, and its modes put back on every way out. */
export class Terminal {
  isActive = false;
  /** Undefined until the terminal reports focus, which some never do. */
  isFocused: boolean | undefined;
  /** While set, it gets the bytes in place of the key parser. */
  rawSink: ((data: string) => void) | undefined;
  private isLent = false;

  constructor(
    readonly display: Display,
    private readonly env: Environment,
    private readonly listener: TerminalListener,
  ) {}

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  open(): void {
    const { listener } = this;
    const parser = new KeyParser((key) => {
      if (key.name === "focus" || key.name === "blur") this.isFocused = key.name === "focus";
      listener.onKey(key);
    });
    this.enter();
    process.stdin.setEncoding("utf8");
    process.stdin.on("data", (data: string) =>
      this.rawSink ? this.rawSink(data) : parser.feed(data),
    );
    const hangUp = () => listener.onHangUp("SIGHUP");
    process.stdin.on("end", hangUp).on("error", hangUp);
    process.stdout.on("error", hangUp).on("resize", () => this.refresh());
    process.on("SIGHUP", hangUp).on("SIGTERM", () => listener.onHangUp("SIGTERM"));
    for (const signal of ["SIGINT", "SIGQUIT"] as const) {
      // While an editor has the terminal, Ctrl+C is meant for it.
      process.on(signal, () => this.isLent || listener.onHangUp(signal));
    }
    process.on("SIGTSTP", () =>
      this.isLent ? process.kill(process.pid, "SIGSTOP") : this.suspend(),
    );
    process.prependListener("exit", () => this.close());
  }

  close(): void {
    if (!this.isActive) return;
    this.isActive = false;
    this.display.leave();
    process.stdin.setRawMode(false).pause();
  }

  refresh(): void {
    this.display.invalidate();
    this.listener.onStale();
  }

  /** Gives the terminal to another program for as long as `use` takes. */
  async lend<Value>(use: () => Promise<Value>): Promise<Value> {
    this.close();
    this.isLent = true;
    try {
      return await use();
    } finally {
      this.isLent = false;
      this.enter();
      this.refresh();
    }
  }

  /** Ctrl+Z. The call returns when the shell continues the process. */
  suspend(): void {
    if (process.platform === "win32") return;
    this.close();
    const handlers = process.listeners("SIGTSTP");
    process.removeAllListeners("SIGTSTP");
    process.kill(0, "SIGTSTP");
    for (const handler of handlers) process.on("SIGTSTP", handler);
    this.enter();
    // The window may have been resized meanwhile, and only the foreground job is told.
    process.kill(process.pid, "SIGWINCH");
    this.refresh();
  }

  /** OSC 52, which reaches the user's own clipboard over SSH too. */
  copy(text: string): void {
    process.stdout.write(`\u001b]52;c;${Buffer.from(text).toString("base64")}\u0007`);
  }

  /** A bell, and a desktop notification where the terminal has them. */
  alert(message: string): void {
    const program = `${this.env.TERM_PROGRAM} ${this.env.TERM}`;
    const text = inert(message).replaceAll(/\s+/g, " ").slice(0, 200);
    const notifies = /iterm|ghostty|wezterm|kitty/i.test(program);
    process.stdout.write(`${notifies ? `\u001b]9;Orca: ${text}\u0007` : ""}\u0007`);
  }

  private enter(): void {
    process.stdin.setRawMode(true).resume();
    this.display.enter();
    this.isActive = true;
  }
}
