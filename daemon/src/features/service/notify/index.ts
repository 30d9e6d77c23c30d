// `notify_command`: the user's own way of being told that a session needs them, or has finished.
import { type SessionState, inert, statusOf } from "#protocol";
import { notifyMessages } from "#protocol/messages/daemon/notify";
import type { Children } from "../../../base/children.ts";
import { phraseOf } from "../../../base/phrases.ts";
import { withoutKeys } from "../../../commands/environment.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { SessionScope } from "../../../turn/turn.ts";

const TIMEOUT_MS = 30_000;
const MAX_MESSAGE_LENGTH = 500;

interface Occasion {
  event: "approval" | "question" | "finished";
  message: string;
  /** For `orca approve` or `orca answer`. */
  id?: string;
  status?: string;
}

const brief = (text: string) => inert(text).trim().slice(0, MAX_MESSAGE_LENGTH).toWellFormed();

export function notifications(sessions: Sessions, children: Children): Feature {
  /** The text goes in variables and on stdin, so the shell never reads it as a command. */
  async function notify(scope: SessionScope, occasion: Occasion): Promise<void> {
    const { config, cwd, sessionId, journal, secrets } = scope;
    if (!config.notify_command) return;
    const [title, message] = [brief(journal.state.title), brief(secrets.mask(occasion.message))];
    const fault = await children
      .run({
        script: config.notify_command,
        cwd,
        env: {
          ...withoutKeys(scope),
          ORCA_EVENT: occasion.event,
          ORCA_SESSION_ID: sessionId,
          ORCA_SESSION_TITLE: title,
          ORCA_MESSAGE: message,
        },
        stdin: `${JSON.stringify({ ...occasion, message, session_id: sessionId, title, cwd })}\n`,
        timeoutMs: TIMEOUT_MS,
        maxOutputBytes: 4096,
      })
      .then(({ exitCode, timedOut, stderr }) => {
        if (timedOut) return notifyMessages.timedOut({ seconds: TIMEOUT_MS / 1000 });
        return exitCode === 0
          ? ""
          : brief(secrets.mask(String(stderr))) ||
              notifyMessages.exitCode({ exitCode: String(exitCode) });
      }, phraseOf);
    if (fault) journal.append("warning", { message: notifyMessages.failed({ fault }) });
  }

  /** An ask that Orca settles at once, as in an unattended run, needs nobody. */
  async function notifyIfOpen({ id }: SessionState, occasion: Occasion): Promise<void> {
    const session = sessions.get(id);
    const { approvals, questions } = session.state;
    if ([...approvals, ...questions].some((ask) => ask.id === occasion.id))
      await notify(session.scope(), occasion);
  }

  return {
    onEvent({ type, payload }, state) {
      if (state.parentId) return;
      if (type === "approval.requested") {
        const message = notifyMessages.needsApproval({
          tool: payload.tool,
          target: payload.target,
        }).text;
        void notifyIfOpen(state, { event: "approval", id: payload.id, message });
      } else if (type === "question.requested") {
        const message = payload.questions.map(({ question }) => question).join("\n");
        void notifyIfOpen(state, { event: "question", id: payload.id, message });
      }
    },

    async turnEnded(turn, { status, message, answer }) {
      const { journal, config } = turn;
      if (!config.notify_command || journal.state.parentId || status === "cancelled") return;
      await journal.committed();
      if (statusOf(journal.state) === "idle")
        await notify(turn, { event: "finished", status, message: message ?? answer });
    },
  };
}
