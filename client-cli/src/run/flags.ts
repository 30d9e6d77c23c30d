// The flags of a headless run, which `exec` and `attach --exec` share.
import { type BudgetLimits, OrcaError, type TurnOptions } from "#protocol";
import { type Args, amount, count, text, toggle } from "../command.ts";
import type { Context } from "../context.ts";
import { JsonlReporter } from "./jsonl-reporter.ts";
import type { Reporter } from "./reporter.ts";
import { TextReporter } from "./text-reporter.ts";

export const budgetFlags = {
  "max-turns": count("max-turns", "Stop after this many model requests"),
  "max-tool-calls": count("max-tool-calls", "Stop after this many tool calls"),
  "max-tokens": count("max-tokens", "Stop after this many tokens"),
  "max-cost-usd": amount("max-cost-usd", "Stop at this cost"),
  "max-wall-time-secs": amount("max-wall-time-secs", "Stop after this long"),
} as const;

export const turnFlags = {
  verifier: text("A command that must succeed; its failures go back to the model"),
  "verifier-retries": count("verifier-retries", "How many failures go back (2)"),
  ...budgetFlags,
} as const;

export const runFlags = {
  json: toggle("Print one JSON event a line"),
  "output-format": { ...text("jsonl is the same as --json"), choices: ["text", "jsonl"] },
  ...turnFlags,
  stdin: toggle("--no-stdin leaves stdin unread"),
} as const;
type RunArgs = Args<typeof runFlags>;

export function budgetOf(args: Args<typeof budgetFlags>): BudgetLimits {
  const seconds = args["max-wall-time-secs"];
  return {
    maxTurns: args["max-turns"],
    maxToolCalls: args["max-tool-calls"],
    maxTokens: args["max-tokens"],
    maxCostUsd: args["max-cost-usd"],
    maxWallTimeMs: seconds && Math.ceil(seconds * 1000),
  };
}

export function turnOptionsOf(args: Args<typeof turnFlags>): TurnOptions {
  const { verifier, "verifier-retries": verifierRetries } = args;
  if (verifier?.trim() === "") throw new OrcaError("--verifier is empty.");
  return { verifier, verifierRetries, budget: budgetOf(args) };
}

export function reporterOf(
  { json, "output-format": format, verifier }: RunArgs,
  { cwd }: Context,
): Reporter {
  if (json && format === "text")
    throw new OrcaError("--json does not go with --output-format text.");
  return json || format === "jsonl" ? new JsonlReporter({ cwd, verifier }) : new TextReporter();
}
