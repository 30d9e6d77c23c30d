import type { MaybePromise } from "../base/async.ts";
import type { Turn } from "../turn/turn.ts";
import type { Refusal, RunningCall, Tool, ToolCall, ToolResult } from "./tool.ts";

/** How a feature takes part in tool calls. The order: `beforeTool`, `authorise`, `aroundTool`. */
export interface ToolHooks {
  /** The tools that it offers now. Asked at each step, so keep it cheap. */
  tools?(turn: Turn): MaybePromise<Tool[]>;
  /** Takes a tool of any feature away from this turn. */
  allowsTool?(turn: Turn, tool: Tool): boolean;
  /** May refuse a call, or give it other arguments, which are validated and authorised in turn. */
  beforeTool?(call: ToolCall): MaybePromise<{ refusal: string } | { args: unknown } | undefined>;
  /** Returns why the call is refused, or nothing. It may wait for `turn.requestApproval`. */
  authorise?(call: ToolCall): MaybePromise<Refusal | undefined>;
  /** Wraps the run, and the resumption after a crash. The result is not yet masked or cut. */
  aroundTool?(call: RunningCall, run: () => Promise<ToolResult>): Promise<ToolResult>;
}
