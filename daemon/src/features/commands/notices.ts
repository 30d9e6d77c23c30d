// Tells a session of a command that ended while no call was waiting for it.
import type { Session } from "../../session/session.ts";
import type { Command } from "./command.ts";
import { lines, takeNews } from "./report.ts";

const MAX_NOTICE_BYTES = 4000;

/** Nothing, when the session's secrets cannot be known: they could not be masked. */
function newOutputOf(command: Command, session: Session, maxBytes: number): string {
  try {
    return session.env ? takeNews(command, session.scope().secrets, maxBytes).text : "";
  } catch {
    return "";
  }
}

export function tellOfEnd(command: Command, session: Session): void {
  const { id, origin, outcome, standing } = command;
  if (origin.startedBy !== "model") return;
  const text = lines(
    `The command ${id} has ended: ${origin.description}`,
    newOutputOf(command, session, MAX_NOTICE_BYTES),
    `[${standing}]`,
  );
  // A scripted run has no later turn in which the model could hear of it.
  const { turn } = session.state;
  const isLastChance = turn?.options.headless === true && turn.turnId === origin.ownerId;
  session.tell("command", text, { wakes: isLastChance && outcome !== "cancelled" });
}
