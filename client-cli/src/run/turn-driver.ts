// Starts a turn and stays with it, through the session's queue and any restart of the daemon.
import {
  type Client,
  type Feed,
  type InputPart,
  type Params,
  type SessionState,
  type TurnResult,
  messageOf,
  openFeed,
  uniqueKey,
} from "#protocol";
import { note, warn } from "../output.ts";
import { type Reporter, endedEarly } from "./reporter.ts";
import { type Prompt, onLateInput } from "./stdin.ts";

const CARRY_ON = "Continue the task from where you stopped.";

const inputOf = (text: string): InputPart[] => [{ type: "text", text }];

export class TurnDriver {
  /** The turns of this run that have not ended. Late input on stdin may add one. */
  private readonly open = new Set<string>();
  private steering: Promise<void> = Promise.resolve();
  private flushLateInput = () => {};

  constructor(
    private readonly client: Client,
    private readonly params: Params<"turn/continue">,
    private readonly reporter: Reporter,
    /** They go with the first prompt. */
    private readonly images: InputPart[] = [],
  ) {}

  async detach(prompt: Prompt): Promise<"detached"> {
    await this.start(prompt, (await openFeed(this.client, this.params.sessionId)).initial);
    return "detached";
  }

  async run(prompt: Prompt, cancel: AbortSignal): Promise<TurnResult> {
    const feed = await openFeed(this.client, this.params.sessionId);
    cancel.throwIfAborted();
    const turnId = await this.start(prompt, feed.initial);
    this.open.add(turnId);
    if (cancel.aborted) this.interrupt(cancel);
    else cancel.addEventListener("abort", () => this.interrupt(cancel));

    const { turn: ahead } = feed.initial;
    if (ahead && ahead.turnId !== turnId && !ahead.suspended)
      note("The session is busy. The prompt waits in its queue.");
    this.client.onLinkChange(
      ({ kind }) => kind === "reconnecting" && note("Reconnecting to the daemon."),
    );
    return this.follow(feed, prompt, cancel);
  }

  /** Without a prompt, it carries on with what the session was doing. */
  private async start({ text }: Prompt, { turn }: SessionState): Promise<string> {
    const { client, params } = this;
    const { turnId } = await (turn && !text && this.images.length === 0
      ? client.persist("turn/continue", params)
      : client.persist("turn/start", {
          ...params,
          input: [...inputOf(text || CARRY_ON), ...this.images],
          idempotencyKey: uniqueKey(),
        }));
    return turnId;
  }

  private async follow(feed: Feed, prompt: Prompt, cancel: AbortSignal): Promise<TurnResult> {
    const { client, params, open } = this;
    const asker = params.unattended
      ? undefined
      : new (await import("./terminal-asker.ts")).TerminalAsker(client);
    let listensToStdin = !prompt.mayGrow;
    if (open.has(feed.initial.turn?.turnId ?? "")) asker?.update(feed.initial);
    for (;;) {
      const { event, state } = await feed.next();
      let result: TurnResult | undefined;
      if (event.type === "turn.completed") result = event.payload;
      if (event.type === "prompt.removed") {
        const reason = cancel.aborted
          ? messageOf(cancel.reason)
          : "The prompt was removed from the queue.";
        result = { ...endedEarly("cancelled", reason), turnId: event.payload.turnId };
      }
      if (result) {
        if (!open.has(result.turnId)) continue;
        asker?.update(state);
        if (result.status !== "success" || cancel.aborted) return result;
        this.flushLateInput();
        await this.steering;
        open.delete(result.turnId);
        if (open.size === 0) return result;
      } else if (event.type === "turn.suspended") {
        // The daemon died and the session's environment with it. This client still has one.
        await client.persist(
          "turn/continue",
          open.has(event.payload.turnId)
            ? params
            : { sessionId: params.sessionId, env: params.env },
        );
      } else if (state.turn && open.has(state.turn.turnId)) {
        // Not before now, or the words would steer somebody else's turn.
        if (!listensToStdin) this.flushLateInput = onLateInput((text) => this.steer(text));
        listensToStdin = true;
        this.reporter.event(event);
        asker?.update(state);
      }
    }
  }

  private steer(text: string): void {
    const params = { ...this.params, input: inputOf(text), idempotencyKey: uniqueKey() };
    this.steering = this.steering
      .then(() => this.client.persist("turn/steer", params))
      .then(
        ({ turnId }) => void this.open.add(turnId),
        (error: unknown) => warn(`Input from stdin did not reach the model: ${messageOf(error)}`),
      );
  }

  private interrupt(cancel: AbortSignal): void {
    const { sessionId } = this.params;
    for (const turnId of this.open) {
      // If this fails, `tiedTo` ends the turn once this process has gone.
      this.client
        .persist("turn/interrupt", { sessionId, turnId, reason: messageOf(cancel.reason) })
        .catch(() => {});
    }
  }
}
