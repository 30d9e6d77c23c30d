// Runs one hook. Anything but a clean exit with an answer that Orca understands ends the turn.
import { type Environment, OrcaError } from "#protocol";
import { hookMessages } from "#protocol/messages/daemon/hooks";
import type { Children, RunResult } from "../../../base/children.ts";
import { type Phrase, edited, phraseOf, withoutStop } from "../../../base/phrases.ts";
import { cutMiddle, decodeText } from "../../../base/text.ts";
import { withoutKeys } from "../../../commands/environment.ts";
import { eventOf } from "../../../config/hooks.ts";
import { isConfirmed, trustOf } from "../../../config/trust.ts";
import { unsandboxedOf } from "../../../config/unsandboxed.ts";
import { type Turn, TurnEnd } from "../../../turn/turn.ts";
import { type Answer, namesAction, parseAnswer } from "./answer.ts";
import type { Hook } from "./catalog.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 1024 * 1024;
const MAX_CONTEXT_BYTES = 30_000;
const MAX_STDERR_SHOWN = 500;
const MAX_COMMAND_SHOWN = 120;

export interface HookInput {
  payload: object;
  env?: Environment;
  /** What the hook has told the model of this call so far, which is not told again. */
  told?: Set<string>;
}

export function stoppedBy(hook: Hook, clause: Phrase): TurnEnd {
  const command = hook.command.trim().replaceAll(/\s+/g, " ").slice(0, MAX_COMMAND_SHOWN);
  const message = hookMessages.stoppedBy({
    event: hook.event,
    command,
    owner: hook.owner,
    what: withoutStop(clause),
  });
  return new TurnEnd({
    status: "failed",
    errorClass: "hook",
    message: edited(message, (text) => text.toWellFormed()),
  });
}

/** The agent can rewrite a script of the workspace in mid-turn, and a hook has no sandbox. */
function requireConfirmed(home: string, workspace: string): void {
  const trust = trustOf(home, workspace);
  if (trust.level === "trusted" && isConfirmed(trust, unsandboxedOf(home, workspace).digest))
    return;
  throw new OrcaError(hookMessages.unconfirmed());
}

function requireCleanExit(result: RunResult, timeoutMs: number, turn: Turn): void {
  if (result.timedOut) throw new OrcaError(hookMessages.timedOut({ timeoutMs }));
  if (result.stdout.length >= MAX_OUTPUT_BYTES) throw new OrcaError(hookMessages.tooMuchOutput());
  if (result.exitCode === 0) return;
  const how =
    result.exitCode === null
      ? result.signal
        ? hookMessages.endedBySignal({ signal: result.signal })
        : hookMessages.endedWithHost()
      : hookMessages.exited({ exitCode: result.exitCode });
  const said = turn.secrets.mask(decodeText(result.stderr)).replaceAll(/\s+/g, " ").trim();
  throw new OrcaError(
    said ? hookMessages.endedSaying({ how, output: said.slice(-MAX_STDERR_SHOWN) }) : how,
  );
}

export class HookRunner {
  constructor(private readonly children: Children) {}

  /** The answer's `context` goes to the model with its next request. */
  async run(turn: Turn, hook: Hook, input: HookInput): Promise<Answer> {
    const event = eventOf(hook);
    const timeoutMs = hook.timeout_ms ?? DEFAULT_TIMEOUT_MS;
    // The end of a session is reported even when an interrupt caused it.
    const signal = event === "session_end" ? undefined : turn.signal;
    try {
      if (hook.project) requireConfirmed(turn.config.home, hook.project);
      const payload = {
        session_id: turn.sessionId,
        parent_session_id: turn.journal.state.parentId,
        cwd: turn.cwd,
        ...input.payload,
      };
      const result = await this.children.run({
        script: hook.command,
        cwd: hook.project ?? turn.cwd,
        env: {
          ...withoutKeys(turn),
          ...hook.env,
          ORCA_HOOK_EVENT: hook.event,
          ORCA_SESSION_ID: turn.sessionId,
          ORCA_CWD: turn.cwd,
          ORCA_WORKSPACE: hook.project ?? turn.workspace,
          ...input.env,
        },
        stdin: `${JSON.stringify({ version: 1, event: hook.event, payload })}\n`,
        timeoutMs,
        maxOutputBytes: MAX_OUTPUT_BYTES,
        stopWhenFull: true,
        signal,
      });
      requireCleanExit(result, timeoutMs, turn);
      const output = decodeText(result.stdout);
      if (event === "session_end") {
        // Nothing is left to act on, and what such a hook prints is often a webhook's reply.
        if (namesAction(output)) parseAnswer(event, output);
        return { action: "allow" };
      }
      const answer = parseAnswer(event, output);
      const context = turn.secrets.mask(answer.context ?? "").toWellFormed();
      const standsFor = event === "session_start" ? `hook ${hook.command}` : undefined;
      if (context && !input.told?.has(context))
        turn.note("hook", cutMiddle(context, MAX_CONTEXT_BYTES), { standsFor });
      input.told?.add(context);
      return answer;
    } catch (error) {
      signal?.throwIfAborted();
      const cause = phraseOf(error);
      // An error with data is the system's refusal to start it.
      const isOwn = error instanceof OrcaError && error.data === undefined;
      throw stoppedBy(hook, isOwn ? cause : hookMessages.couldNotRun({ cause }));
    }
  }
}
