import { OrcaError } from "#protocol";
import { type Args, command, count, text, toggle, word, words } from "../command.ts";
import type { Context } from "../context.ts";
import { reporterOf, runFlags, turnOptionsOf } from "../run/flags.ts";
import { runHeadless } from "../run/headless.ts";
import type { Opening } from "../run/open.ts";

const flags = {
  ...runFlags,
  resume: text("Continue this session"),
  continue: { ...toggle("Continue this folder's latest session"), alias: "last" },
  fork: text("Continue a copy of this session"),
  "resume-at": text("First cut the conversation back to this message"),
  history: {
    ...toggle("--no-history deletes the session when the run ends"),
    alias: "save-history",
  },
  image: { ...text("Attach an image. Repeat it for more"), array: true, nargs: 1 },
  bare: toggle("No instructions, skills, memory, MCP, plugins or subagents; only reading tools"),
  tools: text("Offer exactly these tools, as in read_file,grep; or `all` again"),
  orchestrate: toggle("Only read, plan and delegate to subagents"),
  goal: word("Keep working until this, or the prompt, is achieved"),
  "goal-tokens": count("goal-tokens", "The goal's token budget"),
  detach: toggle("Print the session id and leave the run to the daemon"),
} as const;
type ExecArgs = Args<typeof flags>;

const prompt = words("What to do. With none, or `-`, it is read from stdin");

function openingOf(args: ExecArgs, context: Context): Opening {
  const { resume, fork, continue: latest, "resume-at": resumeAt, bare, orchestrate } = args;
  const tools = args.tools === "all" ? null : args.tools?.split(/[\s,]+/).filter(Boolean);
  const settings = { ...context.settings, bare, tools, orchestrate };
  const named = [resume, fork, latest || undefined].filter((choice) => choice !== undefined);
  if (named.length > 1) throw new OrcaError("Give only one of --resume, --continue and --fork.");
  if (named.length === 0) {
    if (resumeAt !== undefined)
      throw new OrcaError("--resume-at needs --resume, --continue or --fork.");
    return { kind: "new", settings };
  }
  if (args.history === false && fork === undefined) {
    throw new OrcaError(
      "--no-history would delete the session that is resumed. Use --fork to work on a copy.",
    );
  }
  return { kind: fork === undefined ? "resume" : "fork", id: fork ?? resume, resumeAt, settings };
}

function goalOf({ goal, "goal-tokens": tokenBudget, prompt }: ExecArgs & { prompt: string[] }) {
  if (goal === undefined && tokenBudget !== undefined)
    throw new OrcaError("--goal-tokens needs --goal.");
  if (goal === undefined) return undefined;
  const objective = goal || prompt.join(" ");
  if (!objective.trim()) throw new OrcaError("--goal needs an objective.");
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
  operands: { id: word("A session id or unique prefix; leave it out with --last"), prompt },
  flags,
  run({ id, ...args }, context) {
    if (args.continue)
      return run({ ...args, prompt: id === undefined ? [] : [id, ...args.prompt] }, context);
    if (id === undefined) throw new OrcaError("Name the session to resume, or pass --last.");
    return run({ ...args, resume: id }, context);
  },
});

export const exec = command({
  operands: { prompt },
  flags,
  subcommands: [["resume [id] [prompt..]", "Continue a session, with a fresh budget", resume]],
  run,
});
