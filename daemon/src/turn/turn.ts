// What tools and features see of the turn that they serve.
import type {
  Answers,
  Approval,
  Environment,
  InputPart,
  Payload,
  Question,
  TurnOptions,
} from "#protocol";
import type { Phrase } from "../base/phrases.ts";
import type { Worded } from "../base/wordings.ts";
import type { Config } from "../config/schema.ts";
import type { Journal } from "../journal/journal.ts";
import type { SessionImages } from "../models/images.ts";
import type { Secrets } from "../policy/secrets.ts";
import type { Budget } from "./budget.ts";
import type { TurnEnding } from "./turn-end.ts";

export { TurnEnd } from "./turn-end.ts";

/** Where a session works and on whose authority. It also serves as a model's `Access`. */
export interface SessionScope {
  readonly sessionId: string;
  readonly journal: Journal;
  readonly cwd: string;
  /** The repository's root, or the working folder outside git. */
  readonly workspace: string;
  /** The client's environment, provider keys included. */
  readonly env: Environment;
  /** As the files stood when the scope was made. */
  readonly config: Config;
  readonly secrets: Secrets;
  readonly images: SessionImages;
}

export interface Turn extends SessionScope {
  /** Also the id of its task, which owns the tasks that the turn starts. */
  readonly id: string;
  /** Of its `turn.started`. */
  readonly seq: number;
  readonly input: InputPart[];
  readonly options: TurnOptions;
  /** The feature that wrote the prompt; undefined when the user did. */
  readonly source: string | undefined;
  /** Its reason is a {@link TurnEnd}. */
  readonly signal: AbortSignal;
  readonly budget: Budget;
  /** Ends the turn from outside its own flow of control. */
  end(outcome: TurnEnding): void;
  /**
   * Adds a message from Orca to the next model request. One that `wakes` makes sure there is one.
   * The latest that `standsFor` each topic is repeated after a compaction.
   */
  note(
    source: string,
    text: string,
    how?: { wakes?: boolean; standsFor?: string; images?: string[]; forModel?: string[] },
  ): void;
  /** Tells the user, not the model. */
  warn(message: Phrase): void;
  /** Waits for the user's decision. With nobody to ask, it is a denial that gives the user `advice`. */
  requestApproval(
    approval: Worded<Omit<Approval, "id">>,
    advice: Phrase,
  ): Promise<Payload<"approval.resolved">>;
  /** Waits for the user's answers; undefined if dismissed. Throws with nobody to ask. */
  ask(callId: string, questions: Worded<Question>[]): Promise<Answers | undefined>;
}
