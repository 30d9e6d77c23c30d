// One session that an editor has open. It is an ordinary one: other clients may drive it too.
import { setTimeout as sleep } from "node:timers/promises";
import type { PromptResponse, SessionUpdate, StopReason } from "@agentclientprotocol/sdk";
import {
  Asker,
  type Following,
  type InputPart,
  type McpServerConfig,
  OrcaError,
  type SessionEvent,
  type SessionState,
  type Settings,
  type Snapshot,
  type TurnOutcome,
  type TurnRun,
  followSession,
  messageOf,
  readHistory,
  runTurn,
} from "#protocol";
import { texts } from "#protocol/messages/cli/acp";
import { warn } from "../output.ts";
import { EditorPrompter, type Parties } from "./asker.ts";
import { type Choices, choicesOf } from "./settings.ts";
import { Updates } from "./updates.ts";

/** A slower provider's models reach the editor as an update. */
const MODEL_LIST_WAIT_MS = 1000;

function stopReasonOf({ status, message, budget }: TurnOutcome): StopReason {
  if (status === "failed") throw new OrcaError(message ?? texts.turnFailed());
  if (status === "cancelled") return "cancelled";
  if (!budget) return "end_turn";
  return ["turn_budget", "tool_call_budget"].includes(budget.kind)
    ? "max_turn_requests"
    : "max_tokens";
}

export class EditorSession {
  private readonly updates = new Updates();
  private readonly asker: Asker;
  /** The editor's own prompts, by turn id. */
  private readonly prompts = new Map<string, TurnRun>();
  private isClosed = false;
  private backlog: Promise<unknown> = Promise.resolve();
  private following!: Following;
  private title = "";
  private models: string[] = [];

  private constructor(
    private readonly parties: Parties,
    private readonly sessionId: string,
    private readonly servers: McpServerConfig[],
  ) {
    this.asker = new Asker(parties.client, new EditorPrompter(parties, sessionId), parties.env);
  }

  static async open(
    parties: Parties,
    sessionId: string,
    { replay, servers }: { replay: boolean; servers: McpServerConfig[] },
  ) {
    const session = new EditorSession(parties, sessionId, servers);
    await parties.client.persist("mcp/provide", { sessionId, servers });
    let begun: Promise<void> | undefined;
    session.following = await followSession(parties.client, sessionId, {
      onSnapshot: (snapshot) =>
        void (begun = session.inOrder(() => session.begin(snapshot, replay))),
      onEvent: (event, state) => void session.inOrder(() => session.receive(event, state)),
      // A prompt that is waiting reports it.
      onLost() {},
    });
    await Promise.all([begun, session.listModels()]);
    // An editor takes requests for a session only once it has the answer that opens it.
    setImmediate(() => session.asker.update(session.following.state));
    return session;
  }

  choices(): Choices {
    return choicesOf(this.following.state.settings, this.models);
  }

  async change(settings: Partial<Settings>): Promise<void> {
    const { client } = this.parties;
    client.revive();
    await client.persist("session/update", { sessionId: this.sessionId, ...settings });
  }

  async prompt(input: InputPart[]): Promise<PromptResponse> {
    const { client, env } = this.parties;
    const { sessionId, servers } = this;
    client.revive();
    // Events wait meanwhile, so that none of this turn's is taken for another client's.
    const run = await this.inOrder(async () => {
      // The daemon may be a new one, which has not heard of them.
      if (servers.length > 0) await client.persist("mcp/provide", { sessionId, servers });
      const started = await runTurn(client, { sessionId, input, env });
      this.prompts.set(started.turnId, started);
      return started;
    });
    try {
      // The turn's last updates go out before the answer.
      const end = () => this.inOrder(() => this.prompts.delete(run.turnId));
      return { stopReason: stopReasonOf(await run.result().finally(end)) };
    } catch (error) {
      if (this.isClosed) return { stopReason: "cancelled" };
      throw error;
    }
  }

  /** Cancels the editor's own prompts or, when it has none, the turn that it is watching. */
  async cancel(): Promise<void> {
    const { sessionId } = this;
    const own = await this.inOrder(() => [...this.prompts.keys()]);
    for (const turnId of own.length > 0 ? own.reverse() : [undefined]) {
      await this.parties.client
        .persist("turn/interrupt", { sessionId, turnId })
        .catch((error: unknown) => warn(messageOf(error)));
    }
  }

  close(): void {
    this.following.stop();
    this.asker.withdrawAll();
    this.isClosed = true;
    for (const run of this.prompts.values()) run.leave();
  }

  private inOrder<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    const done = this.backlog.then(work);
    this.backlog = done.catch(() => {});
    return done;
  }

  private async begin({ state, history }: Snapshot, replay: boolean): Promise<void> {
    this.title = state.title;
    if (!replay) return;
    const events = await readHistory(this.parties.client, this.sessionId, history);
    for (const event of events) this.send(this.updates.of(event, state));
  }

  private async listModels(): Promise<void> {
    const { client, env } = this.parties;
    let isLate = false;
    const listed = client.persist("model/list", { cwd: this.following.state.cwd, env }).then(
      ({ providers }) => {
        this.models = providers.flatMap(({ models = [] }) => models.map(({ name }) => name));
        if (isLate) this.sendChoices();
      },
      (error: unknown) => warn(messageOf(error)),
    );
    await Promise.race([listed, sleep(MODEL_LIST_WAIT_MS)]);
    isLate = true;
  }

  private receive(event: SessionEvent, state: SessionState): void {
    const { type, payload } = event;
    // The editor shows its own prompt by itself.
    const isEcho = type === "turn.started" && this.prompts.has(payload.turnId);
    if (!isEcho) this.send(this.updates.of(event, state));
    if (state.title !== this.title) {
      this.title = state.title;
      this.send([{ sessionUpdate: "session_info_update", title: state.title }]);
    }
    if (event.seq !== undefined) this.asker.update(state);

    if (type === "session.updated" && payload.settings) {
      const { mode } = payload.settings;
      if (mode) this.send([{ sessionUpdate: "current_mode_update", currentModeId: mode }]);
      this.sendChoices();
    } else if (type === "session.deleted") {
      this.close();
    }
  }

  private sendChoices(): void {
    const { configOptions } = this.choices();
    this.send([{ sessionUpdate: "config_option_update", configOptions }]);
  }

  private send(updates: SessionUpdate[]): void {
    const { sessionId } = this;
    for (const update of updates) {
      // It fails only when the editor has gone, and then this process ends.
      this.parties.editor.notify("session/update", { sessionId, update }).catch(() => {});
    }
  }
}
