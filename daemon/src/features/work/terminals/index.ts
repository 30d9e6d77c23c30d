// Terminals for a shell or another agent's CLI, which people and scripts read and type into.
import { basename, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Environment, OrcaError, type Params } from "#protocol";
import { hostMessages } from "#protocol/messages/daemon/host";
import { kindOf } from "../../../base/files.ts";
import { findProgram } from "../../../base/find-program.ts";
import { workspaceOf } from "../../../base/repository.ts";
import { onPty } from "../../../commands/environment.ts";
import type { Program } from "../../../commands/host-protocol.ts";
import type { Job } from "../../../commands/job.ts";
import { OutputText } from "../../../commands/output-text.ts";
import { secretsAt } from "../../../commands/secrets-at.ts";
import { scriptLaunch, shellOf } from "../../../commands/shell.ts";
import type { Feature } from "../../../session/feature.ts";
import { existingFolder } from "../../../session/open.ts";
import { ptyMethods } from "./pty-methods.ts";
import { type Terminals, statusOf } from "./terminals.ts";

const DEFAULT_READ_BYTES = 30_000;
const DEFAULT_IDLE_MS = 2000;
const MAX_TITLE_LENGTH = 200;
/** Agents' UIs take an Enter that arrives together with text for a part of a paste. */
const KEY_GAP_MS = 100;
const PASTE = { isOn: "\x1b[?2004h", start: "\x1b[200~", end: "\x1b[201~" };

type Request = Params<"terminal/create">;

function programOf({ command, argv, agent }: Request, cwd: string, env: Environment): Program {
  if (command !== undefined && argv) throw new OrcaError(hostMessages.commandOrArgv());
  if (agent !== undefined && !argv) throw new OrcaError(hostMessages.agentNeedsArgv());
  if (command?.trim() === "") throw new OrcaError(hostMessages.emptyCommand());
  if (command) return { ...scriptLaunch(command, env), cwd };
  const [name = "", ...args] = argv ?? [env.ORCA_SHELL || env.SHELL || shellOf(env)];
  // On a PTY, a missing program would show only as a terminal that has exited.
  const isFound = name.includes("/") ? kindOf(resolve(cwd, name)) : findProgram(name, env.PATH);
  if (!isFound && process.platform !== "win32")
    throw new OrcaError(hostMessages.programMissing({ program: name }));
  return { argv: [name, ...args], cwd, env };
}

/** Several lines go as one paste where the program takes pastes, so that only Enter submits them. */
async function keysFor(job: Job, text: string, isSubmitted: boolean): Promise<string> {
  const keys = text.replaceAll(/\r?\n/g, "\r");
  const isPaste =
    isSubmitted && keys.includes("\r") && (await job.screen()).redraw.includes(PASTE.isOn);
  return isPaste ? PASTE.start + keys.replaceAll("\x1b", "") + PASTE.end : keys;
}

/** Resolves to whether the job ended, or was quiet for `idleMs`, before the deadline. */
async function fallsQuiet(job: Job, idleMs: number, deadline: number, signal: AbortSignal) {
  for (;;) {
    const { bytes } = job.state;
    const left = deadline - Date.now();
    const untilIdle = Math.max(job.state.lastOutputAt, job.lastInputAt) + idleMs - Date.now();
    const hasChanged = () => job.hasExited || job.state.bytes > bytes;
    // A program that has yet to draw anything is starting, not idle.
    await job.until(hasChanged, {
      signal,
      ms: Math.max(0, bytes > 0 ? Math.min(untilIdle, left) : left),
    });
    if (job.hasExited) return true;
    if (!hasChanged() && bytes > 0 && untilIdle <= 0) return true;
    if (left <= 0 || signal.aborted) return false;
  }
}

/** `commandPtyOf` gives the job of a session's command, whose PTY a person may also enter. */
export function terminalsFeature(
  terminals: Terminals,
  home: string,
  commandPtyOf: (id: string) => Job | undefined,
): Feature {
  return {
    start: () => terminals.recover(),
    methods: {
      ...ptyMethods((id) => {
        const job = commandPtyOf(id);
        return { job: job ?? terminals.jobOf(id), isPrivate: job !== undefined };
      }),

      async "terminal/create"(request, peer) {
        const { command, argv, agent, columns = 120, rows = 40 } = request;
        const cwd = existingFolder(request.cwd);
        const program = programOf(request, cwd, onPty(await peer.environment(request.env)));
        const kind = agent !== undefined ? "agent" : (command ?? argv) ? "command" : "shell";
        // Not the arguments, which may hold a prompt or a key.
        const name = agent ?? basename(command?.trim().split(/[\s=]/)[0] ?? program.argv[0] ?? "");
        const title = request.title ?? name.slice(0, MAX_TITLE_LENGTH).toWellFormed();
        return terminals.create(program, { columns, rows }, { title, cwd, kind, agent });
      },

      "terminal/list"({ watch }, peer) {
        if (watch) terminals.watchers.add(peer);
        return { terminals: terminals.list() };
      },

      async "terminal/read"({ id, cursor, screen, maxBytes = DEFAULT_READ_BYTES, env }, peer) {
        const { cwd } = terminals.infoOf(id);
        const job = terminals.jobOf(id);
        const secrets = secretsAt(home, workspaceOf(cwd), await peer.environment(env));
        const terminal = terminals.infoOf(id);
        const output = new OutputText(job.output, secrets, { isComplete: job.hasExited });
        const page =
          cursor === undefined || screen ? output.tail(maxBytes) : output.page(cursor, maxBytes);
        const text = screen ? secrets.mask((await job.screen()).text) : page.text;
        return { terminal, text, cursor: page.cursor, more: page.cursor < output.end };
      },

      async "terminal/send"({ id, text = "", enter = false, interrupt }) {
        const job = terminals.jobOf(id);
        const strokes = [interrupt && "\x03", await keysFor(job, text, enter), enter && "\r"];
        for (const [index, keys] of strokes.flatMap((each) => each || []).entries()) {
          if (index > 0) await sleep(KEY_GAP_MS);
          await job.type(keys);
        }
        return {};
      },

      async "terminal/wait"({ id, for: goal, timeoutMs, idleMs = DEFAULT_IDLE_MS }, { closed }) {
        const job = terminals.jobOf(id);
        // It may be closed, and so forgotten, during the wait.
        const before = terminals.infoOf(id);
        const isMet = await (goal === "tui-idle"
          ? fallsQuiet(job, idleMs, Date.now() + (timeoutMs ?? Infinity), closed)
          : job.until(() => job.hasExited, { signal: closed, ms: timeoutMs }));
        return { terminal: { ...before, ...statusOf(job) }, timedOut: !isMet };
      },

      async "terminal/close"({ id }) {
        await terminals.close(id);
        return {};
      },
    },
  };
}
