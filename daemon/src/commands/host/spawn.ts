// Starts a process on pipes, as the leader of a session of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, statSync } from "node:fs";
import { Socket } from "node:net";
import { devNull } from "node:os";
import type { Readable, Writable } from "node:stream";
import { OrcaError } from "#protocol";
import { hostMessages } from "#protocol/messages/daemon/host";
import { codeOf } from "#protocol/wire/errors";
import { otherUmaskOf } from "#protocol/node/umask";
import type { ChildExit } from "../../base/children.ts";
import { type Phrase, phraseOf } from "../../base/phrases.ts";
import type { Program } from "../host-protocol.ts";
import { takePipes } from "./pipes.ts";

/** How long output is waited for after an exit, when a process left behind holds it open. */
const STRAGGLER_MS = 50;

/** Descriptors that children would inherit: node-pty does not mark its own as close-on-exec. */
export const privateFds = new Set<number>();
let nullFd: number | undefined;

export interface PipedProcess {
  pid: number;
  stdin: Writable | undefined;
  /** Stdout, and then stderr unless it shares that pipe. */
  outputs: Readable[];
  exited: Promise<ChildExit>;
}

const failure = (message: Phrase, code: unknown) => Object.assign(new OrcaError(message), { code });

/** The system reports a missing folder as a missing program, and node-pty reports neither. */
export function checkProgram({ argv, cwd, env }: Program): void {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw failure(hostMessages.noFolder({ cwd }), "ENOENT");
  if ([...argv, ...Object.values(env)].some((word) => word.includes("\0")))
    throw failure(hostMessages.nulInCommand(), "EINVAL");
}

/** A child inherits the umask, so the host takes on the program's while `start` runs. */
export function withUmaskOf<Child>({ env }: Program, start: () => Child): Child {
  const mask = otherUmaskOf(env);
  if (mask === undefined) return start();
  const own = process.umask(mask);
  try {
    return start();
  } finally {
    process.umask(own);
  }
}

const causes: Record<string, () => Phrase> = {
  ENOENT: hostMessages.notInstalled,
  EACCES: hostMessages.notExecutable,
  E2BIG: hostMessages.commandTooLong,
};

/** The `stdio` entries from 3 on, which put the null device in their place. */
export function coversForPrivateFds(): (number | "ignore")[] {
  if (privateFds.size === 0) return [];
  const cover = (nullFd ??= openSync(devNull, "r"));
  return Array.from({ length: Math.max(...privateFds) - 2 }, (_, index) =>
    privateFds.has(index + 3) ? cover : "ignore",
  );
}

export async function spawnPiped(
  program: Program,
  { hasInput, splitsOutput }: { hasInput: boolean; splitsOutput: boolean },
): Promise<PipedProcess> {
  checkProgram(program);
  const [file = "", ...args] = program.argv;
  const outputCount = splitsOutput ? 2 : 1;
  const outPipes = await takePipes(outputCount + Number(hasInput));
  const [inPipe] = outPipes.splice(outputCount);
  const outputs = outPipes.map(({ readFd: fd }) => new Socket({ fd, writable: false }));
  const input = inPipe && new Socket({ fd: inPipe.writeFd, readable: false });
  try {
    const child = withUmaskOf(program, () =>
      spawn(file, args, {
        cwd: program.cwd,
        env: program.env,
        detached: process.platform !== "win32",
        windowsHide: true,
        windowsVerbatimArguments: program.verbatim,
        stdio: [
          inPipe?.readFd ?? (hasInput ? "pipe" : "ignore"),
          outPipes[0]?.writeFd ?? "pipe",
          outPipes.at(-1)?.writeFd ?? "pipe",
          ...coversForPrivateFds(),
        ],
      }),
    );
    if (child.pid === undefined) await once(child, "spawn");
    const started = {
      pid: child.pid ?? 0,
      stdin: input ?? child.stdin ?? undefined,
      outputs: child.stdout && child.stderr ? [child.stdout, child.stderr] : outputs,
      exited: new Promise<ChildExit>((resolve) =>
        child.once("exit", (exitCode, signal) => resolve({ exitCode, signal })),
      ),
    };
    // A broken pipe means that the child has gone, which its exit reports.
    for (const stream of [started.stdin, ...started.outputs]) stream?.on("error", () => {});
    return started;
  } catch (error) {
    for (const stream of [input, ...outputs]) stream?.destroy();
    const code = codeOf(error);
    throw failure(
      hostMessages.cannotStartProgram({
        program: file,
        cause: causes[String(code)]?.() ?? phraseOf(error),
      }),
      code,
    );
  } finally {
    for (const { writeFd } of outPipes) closeSync(writeFd);
    if (inPipe) closeSync(inPipe.readFd);
  }
}

/** After an exit: resolves once flowing outputs have given all that the process wrote. */
export function drained(outputs: Readable[]): Promise<void> {
  return new Promise((resolve) => {
    // The immediate lets the event loop read once more, however late the timer fires.
    const timer = setTimeout(() => setImmediate(resolve), STRAGGLER_MS);
    const check = () => {
      if (!outputs.every((output) => output.readableEnded || output.destroyed)) return;
      clearTimeout(timer);
      resolve();
    };
    for (const output of outputs) output.once("end", check);
    check();
  });
}
