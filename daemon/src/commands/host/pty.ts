// A process on a PTY, with an emulator that keeps its screen and answers its questions.
import { readSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import type { Readable } from "node:stream";
import type { SerializeAddon } from "@xterm/addon-serialize";
import type { Terminal } from "@xterm/headless";
import type { IPty } from "node-pty";
import type { ChildExit } from "../../base/children.ts";
import type { Program, Screen, TerminalSize } from "../host-protocol.ts";
import { EchoMask } from "./echo-mask.ts";
import { checkProgram, privateFds, withUmaskOf } from "./spawn.ts";

const SCROLLBACK_LINES = 500;
/** The process is held back while the emulator is this far behind. */
const MAX_UNPARSED_BYTES = 128 * 1024;
const MAX_READS_AT_EXIT = 256;

let packageBase = import.meta.url;

/** A busy host outlives the install that it came from, so it uses the packages of its daemon's. */
export const loadPackagesFrom = (daemonScript: string): void => void (packageBase = daemonScript);

/** The private parts of node-pty on Unix. Its version is pinned, and a test covers their use. */
interface UnixPty extends IPty {
  fd?: number;
  _socket?: Readable;
}

/** node-pty closes the PTY when its process exits, without reading what is still in it. */
function readToEndBeforeClose({ fd, _socket: socket }: UnixPty, onData: (data: Buffer) => void) {
  if (process.platform === "win32" || fd === undefined || !socket) return;
  privateFds.add(fd);
  const destroy = socket.destroy.bind(socket);
  socket.destroy = (error) => {
    if (socket.destroyed) return socket;
    // Each read goes to the listeners of "data".
    while (socket.read() !== null);
    try {
      for (let reads = 0; reads < MAX_READS_AT_EXIT; reads++) {
        const buffer = Buffer.allocUnsafe(16 * 1024);
        const length = readSync(fd, buffer);
        if (length === 0) break;
        onData(buffer.subarray(0, length));
      }
    } catch {
      // EIO and EAGAIN both say that it is empty.
    }
    privateFds.delete(fd);
    return destroy(error);
  };
}

const signalName = (number: number | undefined) =>
  Object.entries(constants.signals).find(([, value]) => value === number)?.[0];

export class PtyProcess {
  readonly pid: number;
  readonly exited: Promise<ChildExit>;
  private readonly echo = new EchoMask();
  private received = 0;
  private parsed = 0;
  private hasExited = false;

  static start(program: Program, size: TerminalSize, onOutput: (data: Buffer) => void) {
    checkProgram(program);
    const load = createRequire(packageBase);
    const { spawn } = load("node-pty") as typeof import("node-pty");
    const { Terminal } = load("@xterm/headless") as typeof import("@xterm/headless");
    const { SerializeAddon } = load(
      "@xterm/addon-serialize",
    ) as typeof import("@xterm/addon-serialize");
    const grid = { cols: size.columns, rows: size.rows };
    const emulator = new Terminal({
      ...grid,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: "off",
    });
    const serializer = new SerializeAddon();
    emulator.loadAddon(serializer);
    const { argv, cwd, env, verbatim } = program;
    const [file = "", ...args] = argv;
    // With an encoding, node-pty sets IUTF8, so that Backspace erases a whole character.
    const pty = withUmaskOf(program, () =>
      spawn(file, verbatim ? args.join(" ") : args, { ...grid, cwd, env }),
    );
    return new PtyProcess(pty, emulator, serializer, onOutput);
  }

  private constructor(
    private readonly pty: UnixPty,
    private readonly emulator: Terminal,
    private readonly serializer: SerializeAddon,
    private readonly onOutput: (data: Buffer) => void,
  ) {
    this.pid = pty.pid;
    // Latin-1 maps each byte to one character, so the bytes come through as they were written.
    const encoding = process.platform === "win32" ? "utf8" : "latin1";
    if (encoding === "latin1") pty._socket?.setEncoding(encoding);
    pty.onData((data) => this.receive(Buffer.from(data, encoding)));
    readToEndBeforeClose(pty, (data) => this.receive(data));
    emulator.onData((answer) => this.type(Buffer.from(answer), false));
    this.exited = new Promise((resolve) =>
      pty.onExit(({ exitCode, signal: number }) => {
        this.hasExited = true;
        const signal = signalName(number) ?? null;
        resolve({ exitCode: signal ? null : exitCode, signal });
      }),
    );
  }

  type(keys: Buffer, isPrivate: boolean): void {
    if (!this.isOpen()) return;
    if (isPrivate) this.echo.expect(keys);
    this.pty.write(keys);
  }

  resize({ columns, rows }: TerminalSize): void {
    if (!this.isOpen()) return;
    this.pty.resize(columns, rows);
    this.emulator.resize(columns, rows);
  }

  /** As it stands once all output so far has been drawn. */
  screen(): Promise<Screen> {
    return new Promise((resolve) => this.emulator.write("", () => resolve(this.snapshot())));
  }

  /** Once it is closed, its descriptor's number may be another file's. */
  private isOpen(): boolean {
    return !this.hasExited && !this.pty._socket?.destroyed;
  }

  private snapshot(): Screen {
    const { rows, cols: columns, buffer } = this.emulator;
    const lines = Array.from({ length: rows }, (_, row) =>
      buffer.active.getLine(buffer.active.baseY + row),
    );
    // A wrapped line is given whole, so that a secret in it can be recognised.
    const text = lines
      .map((line, row) =>
        lines[row + 1]?.isWrapped
          ? line?.translateToString()
          : `${line?.translateToString().trimEnd()}\n`,
      )
      .join("")
      .trimEnd();
    return { columns, rows, text, redraw: this.serializer.serialize(), cursor: this.parsed };
  }

  private receive(data: Buffer): void {
    this.echo.apply(data);
    this.onOutput(data);
    this.received += data.length;
    if (this.received - this.parsed > MAX_UNPARSED_BYTES) this.pty.pause();
    this.emulator.write(data, () => {
      this.parsed += data.length;
      if (this.parsed === this.received) this.pty.resume();
    });
  }
}
