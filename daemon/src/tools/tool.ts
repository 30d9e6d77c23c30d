import type { Static, TSchema } from "typebox";
import type { CallDetails, CallStatus, Mode } from "#protocol";
import type { MaybePromise } from "../base/async.ts";
import type { Phrase } from "../base/phrases.ts";
import type { Intent } from "../policy/intent.ts";
import type { Turn } from "../turn/turn.ts";

/** A longer result loses its middle. A tool that can page stays within this, and says how to go on. */
export const MAX_RESULT_BYTES = 30_000;

export interface ToolResult {
  /** For the model. */
  output: string;
  /** `completed` when absent. */
  status?: CallStatus;
  exitCode?: number;
  /** For clients, which do not read facts out of `output`. */
  details?: CallDetails;
  /** A unified diff, for the user. */
  diff?: string;
  /** What the user should see beside the diff. The model gets them only through `output`. */
  warnings?: Phrase[];
  truncated?: boolean;
  /** For the model: ids that `turn.images.add` returned. */
  images?: string[];
  /** With `running`: it listens on a port, so it will not end by itself. */
  isServer?: boolean;
}

/** Why a call may not run, in words for the model. */
export type Refusal = string | Pick<ToolResult, "output" | "details">;

/** A call whose arguments are valid. */
export interface ToolCall<Args = unknown> {
  readonly id: string;
  readonly tool: Tool;
  readonly args: Args;
  readonly intent: Intent;
  readonly turn: Turn;
}

/** A call that is allowed, and that the journal knows to have started. */
export interface RunningCall<Args = unknown> extends ToolCall<Args> {
  /** The mode that admitted it. A later change does not reach it. */
  readonly mode: Mode;
  /** The id for the task that it starts, if any. It is the same after a crash. */
  readonly taskId: string;
  /** Shows output to the user as it comes. Pass whole lines, so that no secret is split. */
  showOutput(chunk: string): void;
  /** Puts a step that only running revealed, such as a redirect, to the policy. Returns any refusal. */
  authorise(step: Intent): Promise<string | undefined>;
}

/** One change to one file, in the words of `edit`. */
export interface TextChange {
  path: string;
  old_text: string;
  new_text: string;
  replace_all?: boolean;
  /** The file's name for people. */
  target: string;
  /** `new_text` is all that the file will hold. */
  isWhole: boolean;
}

export interface Tool<Args = unknown> {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: object;
  /** Whether requests list it. The rest are reached through `find_tools` and `call_tool`. */
  readonly listed?: boolean;
  /** Whether it may run beside other such calls of the same reply. */
  readonly concurrent?: boolean;
  /** It waits for other agents, so a subagent gives up its lease meanwhile. */
  readonly waits?: boolean;
  /** Replaces the check against `parameters`, for a schema that is not Orca's own. */
  findFault?(args: unknown): Phrase | undefined;
  intent(args: Args, turn: Turn): MaybePromise<Intent>;
  /** For a tool that can make several changes in one call: each of them. */
  textChanges?(args: Args, turn: Turn): TextChange[];
  /** The arguments that make these changes instead, if one call can. */
  withTextChanges?(args: Args, changes: TextChange[]): Args | undefined;
  /** What the user is shown when asked to approve: the diff, say. The target when absent. */
  preview?(call: ToolCall<Args>): MaybePromise<string>;
  /** A thrown error goes to the model as a failure; a `TurnEnd` ends the turn. Obey `turn.signal`. */
  run(call: RunningCall<Args>): Promise<ToolResult>;
  /** Picks up a call that a crash cut off. Without this, the call is closed as indeterminate. */
  resume?(call: RunningCall<Args>): Promise<ToolResult>;
}

/** How to name to the model a tool that requests may not list, so that it can call it at once. */
export const howToCall = (name: string, parameters = ""): string =>
  `${name} {${parameters}} (through call_tool, if unlisted)`;

/** Infers the type of a tool's arguments from its schema. */
export const defineTool = <Schema extends TSchema>(
  tool: Tool<Static<Schema>> & { parameters: Schema },
): Tool => tool;
