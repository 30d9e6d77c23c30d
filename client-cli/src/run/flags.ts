// The flags of a headless run, which `exec` and `attach --exec` share.
import { type BudgetLimits, OrcaError, type TurnOptions } from "#protocol";
import { texts } from "#protocol/messages/cli/run-flags";
import { type Args, amount, count, text, toggle } from "../command.ts";
import type { Context } from "../context.ts";
import { JsonlReporter } from "./jsonl-reporter.ts";
import type { Reporter } from "./reporter.ts";
import { TextReporter } from "./text-reporter.ts";

export const budgetFlags = {
  "max-turns": count("max-turns", texts.maxTurnsHelp),
  "max-tool-calls": count("max-tool-calls", texts.maxToolCallsHelp),
  "max-tokens": count("max-tokens", texts.maxTokensHelp),
  "max-cost-usd": amount("max-cost-usd", texts.maxCostUsdHelp),
  "max-wall-time-secs": amount("max-wall-time-secs", texts.maxWallTimeSecsHelp),
} as const;

export const turnFlags = {
  verifier: text(texts.verifierHelp),
  "verifier-retries": count("verifier-retries", texts.verifierRetriesHelp),
  ...budgetFlags,
} as const;

export const runFlags = {
  json: toggle(texts.jsonHelp),
  "output-format": { ...text(texts.outputFormatHelp), choices: ["text", "jsonl"] },
  ...turnFlags,
  stdin: toggle(texts.stdinHelp),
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
  if (verifier?.trim() === "") throw new OrcaError(texts.emptyVerifier());
  return { verifier, verifierRetries, budget: budgetOf(args) };
}

export function reporterOf(
  { json, "output-format": format, verifier }: RunArgs,
  { cwd }: Context,
): Reporter {
  if (json && format === "text") throw new OrcaError(texts.formatConflict());
  return json || format === "jsonl" ? new JsonlReporter({ cwd, verifier }) : new TextReporter();
}
