// What can be done to one session. Every change is made within one tick, so none can interleave.
import {
  type Environment,
  ErrorCode,
  type InputPart,
  MAX_PROMPT_BYTES,
  MAX_QUEUED_PROMPTS,
  OrcaError,
  type Payload,
  type SessionState,
  type Settings,
  type StoredEvent,
  type TurnOptions,
  isRewound,
  messageIdAt,
  statusOf,
  textOfInput,
} from "#protocol";
import { sessionMessages } from "#protocol/messages/daemon/sessions";
import { turnMessages } from "#protocol/messages/daemon/turns";
import { newId } from "../base/ids.ts";
import { nearestFolder } from "../base/nearest-folder.ts";
import { type Phrase, phraseOf } from "../base/phrases.ts";
import { loadConfig } from "../config/load.ts";
import { conversationOf } from "../context/conversation.ts";
import type { Journal } from "../journal/journal.ts";
import { defineProjection } from "../journal/projection.ts";
import { SessionImages } from "../models/images.ts";
import { secretsOf } from "../policy/secrets.ts";
import type { SessionScope } from "../turn/turn.ts";
import { Asks } from "./asks.ts";
import type { Runtime } from "./runtime.ts";
import { TurnRunner } from "./turn-runner.ts";

export interface PromptRequest {
  input: InputPart[];
  options?: TurnOptions;
  /** The feature that wrote the prompt. */
  source?: string;
  /** The lines of it that a client need not show. */
  forModel?: string[];
}

const plans = defineProjection<StoredEvent<"plan.updated">[]>({
  initial: () => [],
  apply(all, event) {
    if (event.type === "plan.updated") all.push(event);
  },
});

export class Session {
  readonly id: string;
  readonly asks: Asks;
  readonly images: SessionImages;
  readonly runner: TurnRunner;
  /** The session that the user attends: this one, unless it is a subagent's. */
  readonly root: Session;
  /** How many clients are attached. */
  attachments = 0;
  private ownEnv: Environment | undefined;

  constructor(
    readonly journal: Journal,
    private readonly runtime: Runtime,
    parent: Session | undefined,
  ) {
    this.id = journal.state.id;
    this.root = parent?.root ?? this;
    this.images = new SessionImages(runtime.home, this.id);
    this.asks = new Asks(journal);
    this.runner = new TurnRunner(this, runtime);
  }

  get state(): SessionState {
    return this.journal.state;
  }

  /** A subagent uses its root session's. */
  get env(): Environment | undefined {
    return this.root === this ? this.ownEnv : this.root.env;
  }

  set env(env: Environment | undefined) {
    if (this.root === this) this.ownEnv = env;
    else this.root.env = env;
  }

  isCallOpen(callId: string): boolean {
    return conversationOf(this.journal).openCalls.some(({ id }) => id === callId);
  }

  /** Reads the configuration afresh. Throws if it is wrong. */
  scope(env = this.env ?? {}): SessionScope {
    const { cwd, workspace } = this.state;
    const config = loadConfig({ home: this.runtime.home, cwd, env });
    const secrets = secretsOf({ workspace, env, config });
    return {
      sessionId: this.id,
      journal: this.journal,
      get cwd() {
        return nearestFolder(cwd);
      },
      // It stays the workspace even when deleted, so that the folder above it never becomes writable.
      workspace,
      env,
      config,
      secrets,
      images: this.images,
    };
  }

  /** Queues a prompt, and returns its turn's id. It takes the place of a turn that a reboot suspended. */
  enqueue({ input, options = {}, source, forModel }: PromptRequest): string {
    if (this.state.queue.length >= MAX_QUEUED_PROMPTS) {
      throw new OrcaError(sessionMessages.queueFull({ limit: MAX_QUEUED_PROMPTS }));
    }
    const prompt = {
      turnId: newId("turn"),
      revision: 0,
      input: this.admit(input),
      options,
      source,
      forModel,
    };
    this.update({ archived: false });
    this.journal.append("prompt.queued", prompt);
    if (this.state.turn?.suspended) void this.interrupt(turnMessages.replaced());
    this.runner.advance();
    return prompt.turnId;
  }

  /** Adds words to the running turn or, when none would hear them, queues them as a prompt. */
  steer(request: PromptRequest): string {
    const { turn } = this.state;
    if (!turn || !this.runner.takesSteering) return this.enqueue(request);
    this.journal.append("turn.steered", { turnId: turn.turnId, input: this.admit(request.input) });
    return turn.turnId;
  }

  /**
   * Gives the model a message from Orca. One that `wakes` starts a turn if none is running,
   * unless the last one was stopped, ran out of budget or failed: that is the user's to undo.
   */
  tell(
    source: string,
    text: string,
    {
      wakes = false,
      unlessShown,
      forModel,
    }: { wakes?: boolean; unlessShown?: boolean; forModel?: string[] } = {},
  ): void {
    const { turn, lastTurn, parentId, queue } = this.state;
    const endedWell = lastTurn?.status === "success" || lastTurn === undefined;
    const isIdle =
      !turn || (!turn.suspended && !this.runner.takesSteering && !turn.options.headless);
    if (wakes && isIdle && endedWell && !parentId && queue.length === 0 && this.env) {
      try {
        return void this.enqueue({ input: [{ type: "text", text }], source, forModel });
      } catch (error) {
        this.journal.append("warning", { message: phraseOf(error) });
      }
    }
    this.journal.append("context.noted", { source, text, wakes, unlessShown, forModel });
  }

  /** Carries on a suspended turn. The continuing client says whether anyone can approve its calls. */
  continueTurn(options: TurnOptions = {}): string {
    const { turn } = this.state;
    if (!turn) throw new OrcaError(sessionMessages.noInterruptedTurn({ id: this.id }));
    if (turn.suspended) {
      const { tiedTo: _tiedTo, unattended: _unattended, ...kept } = turn.options;
      this.journal.append("turn.resumed", {
        turnId: turn.turnId,
        options: { ...kept, ...options },
      });
      this.runner.advance();
    }
    return turn.turnId;
  }

  /** Resolves when the turn has ended. A turn that has ended already is no error. */
  async interrupt(reason: Phrase, turnId = this.state.turn?.turnId): Promise<void> {
    if (turnId === undefined) return;
    if (turnId === this.state.turn?.turnId)
      await this.runner.end({ status: "cancelled", message: reason });
    else if (this.state.queue.some((prompt) => prompt.turnId === turnId))
      this.journal.append("prompt.removed", { turnId });
  }

  /** Ends all of the session's work, except commands that were started to outlive it. */
  async stop(reason: Phrase): Promise<void> {
    const { tasks } = this.runtime;
    for (const { turnId } of this.state.queue) this.journal.append("prompt.removed", { turnId });
    const owned = tasks
      .unfinished()
      .filter((task) => task.sessionId === this.id && task.ownerId !== undefined);
    await Promise.all([
      this.interrupt(reason),
      ...owned.map((task) => tasks.cancel(task.id, reason)),
    ]);
  }

  /** Replaces a queued prompt or, without `input`, removes it. */
  changeQueued(turnId: string, revision: number, input?: InputPart[]): void {
    const queued = this.state.queue.find((prompt) => prompt.turnId === turnId);
    if (queued?.revision !== revision) {
      throw new OrcaError(
        queued ? sessionMessages.queuedChanged() : sessionMessages.queuedGone(),
        ErrorCode.conflict,
      );
    }
    if (input) this.journal.append("prompt.edited", { turnId, input: this.admit(input) });
    else this.journal.append("prompt.removed", { turnId });
  }

  /** Records only what differs, because a change of tools or model resets the provider's cache. */
  update({ title, archived, settings = {} }: Payload<"session.updated">): void {
    const changed = Object.entries(settings).filter(
      ([key, value]) =>
        value !== undefined &&
        JSON.stringify(value) !== JSON.stringify(this.state.settings[key as keyof Settings]),
    );
    const change = {
      title: title === this.state.title ? undefined : title,
      archived: archived === this.state.archived ? undefined : archived,
      settings: changed.length > 0 ? Object.fromEntries(changed) : undefined,
    };
    if (Object.values(change).some((value) => value !== undefined))
      this.journal.append("session.updated", change);
  }

  /** The `seq` at which a message is whole: for a reply, after the results of its calls. */
  endOfMessage(messageId: string): number {
    const seq = Number(messageId.slice(1));
    const isValid =
      Number.isInteger(seq) &&
      seq > 0 &&
      messageIdAt(seq) === messageId &&
      !isRewound(this.state, seq);
    let end: number | undefined;
    for (const event of isValid ? this.journal.conversationEvents(seq - 1) : []) {
      const isMessage = event.type === "turn.started" || event.type === "model.response.completed";
      if (event.seq === seq ? !isMessage : isMessage) break;
      if (event.seq === seq || event.type === "tool.call.completed") end = event.seq;
    }
    if (end !== undefined) return end;
    throw new OrcaError(sessionMessages.noMessage({ messageId, id: this.id }), ErrorCode.notFound);
  }

  /** Returns the conversation to where it stood at `toSeq`. The journal keeps what came after. */
  rewind(toSeq: number): void {
    if (statusOf(this.state) !== "idle") {
      throw new OrcaError(sessionMessages.atWork({ id: this.id }), ErrorCode.conflict);
    }
    const plan = this.journal.project(plans).findLast(({ seq }) => seq <= toSeq)?.payload;
    this.journal.append("conversation.rewound", { toSeq, plan });
  }

  private admit(input: InputPart[]): InputPart[] {
    if (this.runtime.store.failure) throw this.runtime.store.failure;
    const text = textOfInput(input);
    if (!text.trim() && input.every(({ type }) => type === "text"))
      throw new OrcaError(sessionMessages.emptyPrompt());
    if (Buffer.byteLength(text) > MAX_PROMPT_BYTES) {
      throw new OrcaError(sessionMessages.promptTooLong({ limit: MAX_PROMPT_BYTES / 2 ** 20 }));
    }
    const { secrets } = this.scope();
    const mask = (given: string) => secrets.mask(given).toWellFormed();
    return input.map((part) => {
      if (part.type === "image") return part;
      // What the user typed is theirs to send. What came with it may hold what they have not seen.
      return part.type === "text"
        ? { ...part, text: secrets.maskKeys(part.text).toWellFormed() }
        : { ...part, text: mask(part.text), source: mask(part.source) };
    });
  }
}
