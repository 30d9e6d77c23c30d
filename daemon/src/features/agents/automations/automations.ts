// Prompts on a schedule. Each run is a session of its own, made in the transaction that moves the schedule on.
import {
  type Automation,
  type Environment,
  ErrorCode,
  OrcaError,
  type TurnResult,
} from "#protocol";
import { automationMessages } from "#protocol/messages/daemon/automations";
import { type Phrase, phraseFrom, phraseOf } from "../../../base/phrases.ts";
import { ListWatchers } from "../../../session/list-watchers.ts";
import { openSession } from "../../../session/open.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Mailbox } from "../messages/mailbox.ts";
import { type NextRun, loadNextRun } from "./schedule.ts";

/** Timers stand still while a machine sleeps, so the clock is looked at this often. */
const LONGEST_WAIT_MS = 60_000;
const MAX_EARLIER_RUNS = 9;

export interface StoredAutomation extends Omit<Automation, "running"> {
  createdAt: number;
  /** The few variables kept from whoever added it. */
  env: Environment;
}

export class Automations {
  readonly watchers = new ListWatchers("automations");
  private readonly table;
  private readonly byId: Map<string, StoredAutomation>;
  private timer: NodeJS.Timeout | undefined;

  /** `baseEnv` is the daemon's own, which holds no credentials. */
  constructor(
    private readonly runtime: Runtime,
    private readonly sessions: Sessions,
    private readonly mailbox: Mailbox,
    readonly baseEnv: Environment,
  ) {
    this.table = runtime.store.table<StoredAutomation>("automations");
    this.byId = new Map(Array.from(this.table.range(), ({ value }) => [value.id, value]));
  }

  all(): StoredAutomation[] {
    return [...this.byId.values()].sort((a, b) => a.createdAt - b.createdAt);
  }

  find(given: string): StoredAutomation {
    // Names that were taken from prompts may be alike.
    const named = this.all().filter(({ name }) => name === given);
    const [match, other] =
      named.length > 0 ? named : this.all().filter(({ id }) => id.startsWith(given));
    if (given && match && !other) return match;
    throw new OrcaError(automationMessages.notFound({ given }), ErrorCode.notFound);
  }

  isRunning({ lastRun }: StoredAutomation): boolean {
    const status = this.sessions.journals.summary(lastRun?.sessionId ?? "")?.status;
    return lastRun?.status === undefined && (status === "running" || status === "waiting");
  }

  save(automation: StoredAutomation): void {
    this.byId.set(automation.id, automation);
    this.table.put([automation.id], automation);
    this.watchers.tell();
  }

  remove(id: string): void {
    this.byId.delete(id);
    this.table.remove([id]);
    this.watchers.tell();
  }

  /** Returns the id of the run's session. */
  run(automation: StoredAutomation): string {
    const { name, prompt, cwd, settings, verifier, verifierRetries, budget, lastRun } = automation;
    if (this.isRunning(automation)) {
      const message = automationMessages.stillRunning({
        name,
        sessionId: lastRun?.sessionId ?? "",
      });
      throw new OrcaError(message, ErrorCode.conflict);
    }
    const env = { ...this.baseEnv, ...automation.env };
    const { session } = openSession(this.sessions, this.runtime, {
      ...settings,
      cwd,
      env,
      title: name,
      scheduled: true,
    });
    session.enqueue({
      input: [{ type: "text", text: prompt }],
      options: { headless: true, verifier, verifierRetries, budget },
    });
    this.noteRun(automation, { sessionId: session.id });
    return session.id;
  }

  /** Posts the result of a run. Later turns of its session are the user's own. */
  turnEnded(sessionId: string, { status, answer, message = "", wordings }: TurnResult): void {
    const automation = this.runningIn(sessionId);
    if (!automation?.lastRun) return;
    this.save({ ...automation, lastRun: { ...automation.lastRun, status } });
    this.post(
      automation,
      sessionId,
      status === "success"
        ? answer
        : automationMessages.endedAs({ status, message: phraseFrom(message, wordings?.message) }),
    );
  }

  turnSuspended(sessionId: string): void {
    const automation = this.runningIn(sessionId);
    const text = automationMessages.cutOff({ sessionId });
    if (!automation) return;
    this.post(automation, sessionId, text);
    this.watchers.tell();
  }

  /** Runs what is due, and sets the timer for what is next. */
  watch(): void {
    clearTimeout(this.timer);
    const dueAt = Math.min(...this.all().map(({ nextRunAt = Infinity }) => nextRunAt));
    if (dueAt === Infinity) return;
    const look = async () => {
      const nextRun = await loadNextRun();
      for (const automation of this.all())
        if ((automation.nextRunAt ?? Infinity) <= Date.now()) this.runDue(automation, nextRun);
      this.watch();
    };
    this.timer = setTimeout(
      () => void look(),
      Math.max(0, Math.min(dueAt - Date.now(), LONGEST_WAIT_MS)),
    );
  }

  /** The next time counts from now, so any number of missed times make one run. */
  private runDue(due: StoredAutomation, nextRun: NextRun): void {
    const automation = { ...due, nextRunAt: nextRun(due) };
    this.save(automation);
    if (this.isRunning(automation)) return;
    try {
      this.run(automation);
    } catch (error) {
      this.noteRun(automation, { status: "failed" });
      const hasFailedBefore = due.lastRun !== undefined && due.lastRun.sessionId === undefined;
      if (!hasFailedBefore)
        this.post(automation, "", automationMessages.couldNotStart({ cause: phraseOf(error) }));
    }
  }

  private noteRun(automation: StoredAutomation, run: Partial<Automation["lastRun"]>): void {
    const { lastRun, earlierRuns = [] } = automation;
    this.save({
      ...automation,
      lastRun: { ...run, startedAt: Date.now() },
      earlierRuns: lastRun && [lastRun, ...earlierRuns].slice(0, MAX_EARLIER_RUNS),
    });
  }

  private runningIn(sessionId: string): StoredAutomation | undefined {
    return [...this.byId.values()].find(
      ({ lastRun }) => lastRun?.sessionId === sessionId && !lastRun.status,
    );
  }

  private post({ name }: StoredAutomation, sessionId: string, text: Phrase): void {
    this.mailbox.post({ sessionId, title: name, from: automationMessages.sender({ name }), text });
  }
}
