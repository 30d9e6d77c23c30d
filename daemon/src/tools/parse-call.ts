import { isDeepStrictEqual } from "node:util";
import { isObject, messageOf } from "#protocol";
import { englishOf } from "../base/phrases.ts";
import { ToolError } from "../base/tool-error.ts";
import { schemaFault } from "../base/validate.ts";
import type { OpenCall } from "../context/conversation.ts";
import { fitArguments } from "./arguments.ts";
import { callTool } from "./catalog.ts";
import { type Arguments, orcaNameOf, spelling, vocabularyOf } from "./foreign-names.ts";
import { PATCH_START, type Step, stepsOfCommand } from "./patch-command.ts";
import type { Tool } from "./tool.ts";

/** What the model asked for, in Orca's names: a tool with valid arguments, or why it cannot run. */
export type ParsedCall = { name: string; rawArguments: string } & (
  | { tool: Tool; args: unknown }
  | { fault: string }
);

/** A command that holds a patch, and so is several calls. */
type Compound = { steps: Step[] };

function invalid(tool: Tool, fault: string): string {
  const schema = tool.listed ? "" : ` Its parameters: ${JSON.stringify(tool.parameters)}`;
  return `Invalid arguments for ${tool.name}: ${fault}.${schema}`;
}

export function argumentFault(tool: Tool, args: unknown): string | undefined {
  const fault = tool.findFault ? tool.findFault(args) : schemaFault(tool.parameters, args);
  return fault && invalid(tool, englishOf(fault));
}

function toolNamed(given: string, tools: Tool[]): Tool {
  // Some models keep the namespace under which their provider shows them the tools.
  const name = given.trim().replace(/^(functions|default_api)[.:]/, "");
  const alike = tools.filter((tool) => spelling(tool.name) === spelling(orcaNameOf(name) ?? name));
  const tool = tools.find((each) => each.name === name) ?? (alike.length === 1 && alike[0]);
  if (tool) return tool;
  const listed = tools.filter((each) => each.listed || !tools.includes(callTool));
  const names = listed.map((each) => each.name).join(", ");
  throw new ToolError(`There is no tool named "${given}". Use one of: ${names}.`);
}

function objectIn(rawArguments: string): Arguments {
  const text = rawArguments.trim() || "{}";
  // OpenAI's models are trained to send a patch bare.
  if (text.startsWith(PATCH_START)) return { input: text };
  let args: unknown;
  try {
    args = JSON.parse(text);
    if (typeof args === "string") args = objectIn(args);
  } catch (error) {
    const advice = "Send it again, with quotes, backslashes and line breaks escaped.";
    throw new ToolError(
      `The arguments are not valid JSON (${messageOf(error)}), so the call did not run. ${advice}`,
    );
  }
  if (isObject(args)) return args;
  throw new ToolError("The arguments must be a JSON object. Send the call again with one.");
}

function fitted(tool: Tool, given: Arguments): Arguments {
  try {
    const vocabulary = tool.findFault ? undefined : vocabularyOf(tool.name);
    return fitArguments(given, tool.parameters, vocabulary);
  } catch (error) {
    throw new ToolError(invalid(tool, messageOf(error)));
  }
}

function parse(askedName: string, rawArguments: string, tools: Tool[]): ParsedCall | Compound {
  let name = askedName;
  try {
    const tool = toolNamed(askedName, tools);
    name = tool.name;
    const given = objectIn(rawArguments);
    const args = fitted(tool, given);
    if (tool === callTool && typeof args.name === "string" && args.name !== callTool.name) {
      const inner = args.arguments ?? {};
      return parse(args.name, typeof inner === "string" ? inner : JSON.stringify(inner), tools);
    }
    const fault = argumentFault(tool, args);
    if (fault) return { name, rawArguments, fault };
    const steps = (name === "bash" && stepsOfCommand(args)) || [];
    if (steps.length > 1) return { steps };
    if (steps[0]) return parse(steps[0].name, JSON.stringify(steps[0].args), tools);
    const isAsSent = rawArguments.startsWith("{") && isDeepStrictEqual(args, given);
    return { name, rawArguments: isAsSent ? rawArguments : JSON.stringify(args), tool, args };
  } catch (error) {
    return { name, rawArguments, fault: messageOf(error) };
  }
}

export function parseCall(call: OpenCall, tools: Tool[]): ParsedCall | Compound {
  if (!call.cutOff) return parse(call.functionName, call.arguments, tools);
  const fault =
    "The reply hit the output limit, so this call did not run. Do the work in smaller calls.";
  return { name: call.functionName, rawArguments: call.arguments, fault };
}
