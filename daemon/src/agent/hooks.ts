import type { MaybePromise } from "../base/async.ts";
import type { ModelReply } from "../models/types.ts";
import type { ToolHooks } from "../tools/hooks.ts";
import type { TurnEnding } from "../turn/turn-end.ts";
import type { Turn } from "../turn/turn.ts";

/** Which model a request goes to, and the role that its cost is counted under. */
export interface Route {
  model: string;
  role: string;
  /** Another model can take over, so this one is given up on soon. */
  hasFallback?: boolean;
}

/** How a feature takes part in a turn. Any hook may throw a `TurnEnd`. */
export interface TurnHooks extends ToolHooks {
  /** Wraps all of the turn's work; again when a new daemon carries the turn on. */
  aroundTurn?(turn: Turn, work: () => Promise<TurnEnding>): Promise<TurnEnding>;
  /** Before the turn's first request: the place for `turn.note`. */
  turnStarted?(turn: Turn): MaybePromise<void>;
  /** A section of the system prompt. Asked once, because the prompt is then frozen. */
  systemPrompt?(turn: Turn): MaybePromise<string | undefined>;
  /** Wraps each request. `send` builds it from the journal as it then stands, and may be called again. */
  aroundRequest?(
    turn: Turn,
    route: Route,
    send: (route: Route) => Promise<ModelReply>,
  ): Promise<ModelReply>;
  /** The model thinks that it is done. A returned message goes to it, and the turn goes on. */
  beforeFinish?(
    turn: Turn,
    answer: string,
  ): MaybePromise<{ source: string; text: string } | undefined>;
}
