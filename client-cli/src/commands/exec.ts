import { OrcaError } from "#protocol";
import { texts } from "#protocol/messages/cli/exec";
import { type Args, command, count, text, toggle, word, words } from "../command.ts";
import type { Context } from "../context.ts";
import { reporterOf, runFlags, turnOptionsOf } from "../run/flags.ts";
import { runHeadless } from "../run/headless.ts";
import type { Opening } from "../run/open.ts";

const flags = {
  ...runFlags,
  resume: text(texts.resumeHelp),
  continue: { ...toggle(texts.continueHelp), alias: "last" },
  fork: text(texts.forkHelp),
  "resume-at": text(texts.resumeAtHelp),
  history: {
    ...toggle(texts.historyHelp),
    alias: "save-history",
  },
  image: { ...text(texts.imageHelp), array: true, nargs: 1 },
  bare: toggle(texts.bareHelp),
  tools: text(texts.toolsHelp),
  orchestrate: toggle(texts.orchestrateHelp),
  goal: word(texts.goalHelp),
  "goal-tokens": count("goal-tokens", texts.goalTokensHelp),
  detach: toggle(texts.detachHelp),
} as const;
type ExecArgs = Args<typeof flags>;

const prompt = words(texts.promptHelp);

function openingOf(args: ExecArgs, context: Context): Opening {
  const { resume, fork, continue: latest, "resume-at": resumeAt, bare, orchestrate } = args;
  const tools = args.tools === "all" ? null : args.tools?.split(/[\s,]+/).filter(Boolean);
  const settings = { ...context.settings, bare, tools, orchestrate };
  const named = [resume, fork, latest || undefined].filter((choice) => choice !== undefined);
  if (named.length > 1) throw new OrcaError(texts.oneOpening());
  if (named.length === 0) {
    if (resumeAt !== undefined) throw new OrcaError(texts.resumeAtAlone());
    return { kind: "new", settings };
  }
  if (args.history === false && fork === undefined) {
    throw new OrcaError(texts.wouldDelete());
  }
  return { kind: fork === undefined ? "resume" : "fork", id: fork ?? resume, resumeAt, settings };
}

function goalOf({ goal, "goal-tokens": tokenBudget, prompt }: ExecArgs & { prompt: string[] }) {
  if (goal === undefined && tokenBudget !== undefined) throw new OrcaError(texts.goalTokensAlone());
  if (goal === undefined) return undefined;
  const objective = goal || prompt.join(" ");
  if (!objective.trim()) throw new OrcaError(texts.emptyGoal());
  return { objective, tokenBudget };
}

const run = (args: ExecArgs & { prompt: string[] }, context: Context) =>
  runHeadless(
    {
      opening: openingOf(args, context),
      operands: args.prompt.length === 0 && args.goal ? [args.goal] : args.prompt,
      images: args.image,
      useStdin: args.stdin !== false,
      detach: args.detach === true,
      options: {
        ...turnOptionsOf(args),
        goal: goalOf(args),
        deleteSession: args.history === false || undefined,
      },
      reporter: reporterOf(args, context),
    },
    context,
  );

const resume = command({
  operands: { id: word(texts.resumeIdHelp), prompt },
  flags,
  run({ id, ...args }, context) {
    if (args.continue)
      return run({ ...args, prompt: id === undefined ? [] : [id, ...args.prompt] }, context);
    if (id === undefined) throw new OrcaError(texts.needsSession());
    return run({ ...args, resume: id }, context);
  },
});

export const exec = command({
  operands: { prompt },
  flags,
  subcommands: [["resume [id] [prompt..]", texts.resumeSummary, resume]],
  run,
});
