import { isObject, messageOf } from "#protocol";
import { schemaFault } from "../base/validate.ts";
import type { OpenCall } from "../context/conversation.ts";
import { callTool } from "./catalog.ts";
import type { Tool } from "./tool.ts";

/** What the model asked for: a tool with valid arguments, or why it cannot run. */
export type ParsedCall = { name: string; rawArguments: string } & (
  | { tool: Tool; args: unknown }
  | { fault: string }
);

export function argumentFault(tool: Tool, args: unknown): string | undefined {
  const fault = tool.findFault ? tool.findFault(args) : schemaFault(tool.parameters, args);
  const schema = tool.listed ? "" : ` Its parameters: ${JSON.stringify(tool.parameters)}`;
  return fault && `Invalid arguments for ${tool.name}: ${fault}.${schema}`;
}

function parse(name: string, rawArguments: string, tools: Tool[]): ParsedCall {
  const refuse = (fault: string) => ({ name, rawArguments, fault });
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) {
    const advice = tools.includes(callTool)
      ? "Use a listed tool, or find_tools."
      : "Use a listed tool.";
    return refuse(`There is no tool named "${name}". ${advice}`);
  }
  let args: unknown;
  try {
    args = JSON.parse(rawArguments.trim() || "{}");
  } catch (error) {
    return refuse(
      `The arguments are not valid JSON (${messageOf(error)}), so the call did not run.`,
    );
  }
  if (!isObject(args)) return refuse("The arguments must be a JSON object.");

  if (tool === callTool && typeof args.name === "string" && args.name !== callTool.name) {
    const inner = args.arguments ?? {};
    return parse(args.name, typeof inner === "string" ? inner : JSON.stringify(inner), tools);
  }
  // Models often write null for a parameter that they mean to leave out.
  const given = tool.findFault
    ? args
    : Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
  const fault = argumentFault(tool, given);
  return fault ? refuse(fault) : { name, rawArguments, tool, args: given };
}

export function parseCall(call: OpenCall, tools: Tool[]): ParsedCall {
  if (!call.cutOff) return parse(call.functionName, call.arguments, tools);
  const fault =
    "The reply hit the output limit, so this call did not run. Do the work in smaller calls.";
  return { name: call.functionName, rawArguments: call.arguments, fault };
}
