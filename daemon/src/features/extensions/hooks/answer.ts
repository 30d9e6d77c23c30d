// What a hook prints, and what that means.
import Type, { type Static } from "typebox";
import { OrcaError, jsonOrNothing } from "#protocol";
import { hookMessages } from "#protocol/messages/daemon/hooks";
import { oneOf, optional, text } from "#protocol/wire/schema";
import { schemaFault } from "../../../base/validate.ts";
import type { HookEvent } from "../../../config/hooks.ts";
import { isTable } from "../../../config/toml.ts";

const Answer = Type.Object({
  action: oneOf("allow", "deny", "modify", "inject"),
  reason: optional(text()),
  context: optional(text()),
  modified_input: optional(Type.Record(text(), Type.Unknown())),
  modified_target: optional(text()),
});
export type Answer = Static<typeof Answer>;

export const namesAction = (output: string): boolean => /"action"\s*:/.test(output);

/** A script often logs a line before its answer. A denial must not pass for plain text because of that. */
function jsonIn(output: string): unknown {
  const whole = jsonOrNothing(output);
  if (whole !== undefined || !namesAction(output)) return whole;
  throw new OrcaError(hookMessages.strayAction());
}

/** Throws a clause that goes after "The hook". */
export function parseAnswer(event: HookEvent, stdout: string): Answer {
  const output = stdout.trim();
  if (output === "") return { action: "allow" };
  const json = output.startsWith("{") || output.includes('"action"') ? jsonIn(output) : undefined;
  if (json === undefined && output.startsWith("{")) throw new OrcaError(hookMessages.brokenJson());
  if (!isTable(json)) return { action: "inject", context: output };

  const given = Object.fromEntries(Object.entries(json).filter(([, value]) => value !== null));
  if (Object.keys(given).length === 0) return { action: "allow" };
  const fault = schemaFault(Answer, given);
  if (fault) throw new OrcaError(hookMessages.invalidAnswer({ fault }));
  const answer = given as Answer;
  if (answer.action === "inject" && answer.context === undefined)
    throw new OrcaError(hookMessages.injectWithoutContext());
  if (answer.action !== "modify") return answer;
  if (event !== "pre_tool_use") throw new OrcaError(hookMessages.modifyNotAllowed());
  if (answer.modified_input === undefined && answer.modified_target === undefined)
    throw new OrcaError(hookMessages.modifyWithoutInput());
  return answer;
}
