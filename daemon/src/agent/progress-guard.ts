// Stops a model that makes no progress, so that it cannot spend without end.
import { turnMessages } from "#protocol/messages/daemon/turns";
import { type Phrase, joined } from "../base/phrases.ts";
import type { ModelReply } from "../models/types.ts";
import type { SettledCall } from "../tools/pipeline.ts";
import { type Turn, TurnEnd } from "../turn/turn.ts";

const MAX_UNUSABLE_REPLIES = 5;
const REPEATS_BEFORE_NOTICE = 3;
const MAX_REPEATS = 8;
const FAILURES_BEFORE_NOTICE = 10;
const MAX_FAILURES = 20;

const hasFailed = ({ status }: SettledCall) => status === "failed" || status === "denied";

const stuck = (message: Phrase) => new TurnEnd({ status: "failed", errorClass: "stuck", message });

export class ProgressGuard {
  private unusableReplies = 0;
  private failing = { calls: "", times: 0 };
  private failuresInARow = 0;

  constructor(private readonly turn: Turn) {}

  afterReply({ finish, toolCalls, text }: ModelReply): void {
    if (finish === "refusal") {
      const message = joined([turnMessages.refusal(), text]);
      throw new TurnEnd({ status: "failed", errorClass: "refusal", message });
    }
    if (finish === "stop" || toolCalls.length > 0) return;
    this.countUnusable();
    const advice =
      finish === "length"
        ? "Your reply hit the output limit. Continue from exactly where it stopped."
        : "Your reply held a tool call that could not be read, so nothing ran. Make it again as a proper tool call, in smaller parts if it was long. If you meant only to show one, put it in a code fence.";
    this.turn.note("reply", advice, { wakes: true });
  }

  afterCalls(calls: SettledCall[]): void {
    if (calls.every((call) => call.wasUnusable)) this.countUnusable();
    else this.unusableReplies = 0;

    const allFailed = calls.every(hasFailed);
    const key = allFailed
      ? JSON.stringify(calls.map(({ name, rawArguments }) => [name, rawArguments]))
      : "";
    const times = key && key === this.failing.calls ? this.failing.times + 1 : 1;
    this.failing = { calls: key, times };
    if (times >= MAX_REPEATS) throw stuck(turnMessages.sameFailingCall({ count: times }));
    if (times === REPEATS_BEFORE_NOTICE) {
      const advice = "Repeating it will not help: try another way, or report the blocker.";
      this.turn.note("repetition", `The same call has failed ${times} times in a row. ${advice}`);
    }
    const { unattended, headless } = this.turn.options;
    if (unattended || headless) this.countFailures(calls);
  }

  /** Any call that works ends the streak. One reply alone ends no run: the model has yet to see how it went. */
  private countFailures(calls: SettledCall[]): void {
    const lastSuccess = calls.findLastIndex(
      ({ status }) => status === "completed" || status === "running",
    );
    const failures = calls.slice(lastSuccess + 1).filter(hasFailed);
    const before = lastSuccess < 0 ? this.failuresInARow : 0;
    const count = (this.failuresInARow = before + failures.length);
    const last = failures.at(-1);
    if (last && before > 0 && count >= MAX_FAILURES)
      throw stuck(turnMessages.failuresInARow({ count, tool: last.name, error: last.error ?? "" }));
    if (before < FAILURES_BEFORE_NOTICE && count >= FAILURES_BEFORE_NOTICE) {
      const advice = `The run ends at ${MAX_FAILURES}: find the cause, or report the blocker.`;
      this.turn.note("repetition", `${count} calls in a row have failed. ${advice}`);
    }
  }

  private countUnusable(): void {
    if (++this.unusableReplies < MAX_UNUSABLE_REPLIES) return;
    throw stuck(turnMessages.unusableReplies({ count: MAX_UNUSABLE_REPLIES }));
  }
}
