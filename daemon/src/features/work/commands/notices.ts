// Tells a session of a command that ended while no call was waiting for it.
import { secretsAt } from "../../../commands/secrets-at.ts";
import type { Session } from "../../../session/session.ts";
import { type Command, finalExitCodeOf } from "./command.ts";
import { MAX_OUTPUT_BYTES, lines, takeNews } from "./report.ts";

const MAX_NOTICE_BYTES = 4000;

/** Nothing, when the session's secrets cannot be known: they could not be masked. */
function newOutputOf(command: Command, { env }: Session, home: string, maxBytes: number): string {
  try {
    const secrets = command.secrets ?? (env && secretsAt(home, command.origin.workspace, env));
    secrets?.refresh();
    return secrets ? takeNews(command, secrets, maxBytes).text : "";
  } catch {
    return "";
  }
}

function tellOfModelsCommand(command: Command, session: Session, home: string): void {
  const { id, origin, outcome, statusText } = command;
  const text = lines(
    `The command ${id} has ended: ${origin.description}`,
    origin.mayShowDenied
      ? "Read its output with task_read_output."
      : newOutputOf(command, session, home, MAX_NOTICE_BYTES),
    `[${statusText}]`,
  );
  // A scripted run has no later turn in which the model could hear of it.
  const { turn } = session.state;
  const isLastChance = turn?.options.headless === true && turn.turnId === origin.ownerId;
  session.tell("command", text, { wakes: isLastChance && outcome !== "cancelled" });
}

function tellOfUsersCommand(command: Command, session: Session, home: string): void {
  const { id: taskId, origin, outcome: status, statusText, job, stopReason } = command;
  const output = newOutputOf(command, session, home, MAX_OUTPUT_BYTES);
  const exitCode = finalExitCodeOf({ state: job.state, stopReason });
  const ended = { taskId, command: origin.description, status, exitCode, output };
  session.journal.append("shell.completed", ended);
  const heading = `The user ran a command (${taskId}): ${origin.description}`;
  session.tell("shell", lines(heading, output, `[${statusText}]`));
}

export function tellOfEnd(command: Command, session: Session, home: string): void {
  if (command.origin.startedBy === "model") tellOfModelsCommand(command, session, home);
  if (command.origin.startedBy === "user") tellOfUsersCommand(command, session, home);
}
