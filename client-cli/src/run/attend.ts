// A headless run's turn, with the terminal, stdin and signals around it.
import { type Client, type InputPart, type TurnResult, type TurnRun, messageOf } from "#protocol";
import { texts } from "#protocol/messages/cli/run";
import { note, warn } from "../output.ts";
import type { Reporter } from "./reporter.ts";
import { onLateInput } from "./stdin.ts";

interface Surroundings {
  reporter: Reporter;
  cancel: AbortSignal;
  /** Someone at the terminal can answer. */
  isAttended: boolean;
  /** Stdin has been silent so far, and may yet speak. */
  mayGrow: boolean;
}

export async function attend(
  client: Client,
  run: TurnRun,
  { reporter, cancel, isAttended, mayGrow }: Surroundings,
): Promise<TurnResult> {
  // If this fails, `tiedTo` ends the turn once this process has gone.
  const interrupt = () => void run.interrupt(messageOf(cancel.reason)).catch(() => {});
  if (cancel.aborted) interrupt();
  else cancel.addEventListener("abort", interrupt);

  const { turn: ahead } = run.before;
  if (ahead && ahead.turnId !== run.turnId && !ahead.suspended) note(texts.busy());
  client.onLinkChange(({ kind }) => kind === "reconnecting" && note(texts.reconnecting()));

  const asker = isAttended
    ? (await import("./terminal-asker.ts")).terminalAsker(client)
    : undefined;
  if (ahead?.turnId === run.turnId) asker?.update(run.before);
  const steer = (part: InputPart) =>
    void run
      .steer([part])
      .catch((error: unknown) => warn(texts.lateInputLost({ cause: messageOf(error) })));
  let flushLateInput: (() => void) | undefined;
  return run.result((event, state) => {
    // Not before now, or the words would steer somebody else's turn.
    if (mayGrow) flushLateInput ??= onLateInput(steer);
    if (event.type !== "turn.completed") reporter.event(event);
    else if (event.payload.status === "success" && !cancel.aborted) flushLateInput?.();
    asker?.update(state);
  });
}
