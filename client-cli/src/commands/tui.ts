// The commands that open the terminal UI.
import { OrcaError } from "#protocol";
import { texts as execTexts } from "#protocol/messages/cli/exec";
import { texts } from "#protocol/messages/cli/tui";
import type { Opening } from "#tui";
import { command, text, toggle, word, words } from "../command.ts";
import type { Context } from "../context.ts";
import { reporterOf, runFlags, turnOptionsOf } from "../run/flags.ts";
import { runHeadless } from "../run/headless.ts";

const plain = toggle(texts.plainHelp);

async function openTui(
  context: Context,
  options: { opening: Opening; prompt?: string; plain?: boolean },
) {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new OrcaError(texts.needsTerminal());
  }
  const { dial, install, env, cwd, settings } = context;
  const { runTui } = await import("#tui");
  return runTui({
    dial,
    install,
    env,
    cwd,
    settings,
    remote: context.remote !== undefined,
    ...options,
  });
}

export const tui = command({
  operands: { prompt: words(texts.promptHelp) },
  flags: {
    resume: word(texts.resumeHelp),
    continue: toggle(texts.continueHelp),
    fork: text(texts.forkHelp),
    // Listed for --help only: the command line is respelt as `exec` before it is parsed.
    print: { ...toggle(texts.printHelp), alias: "p" },
    plain,
  },
  run(args, context) {
    const openings: Opening[] = [];
    if (args.resume !== undefined) openings.push({ kind: "resume", id: args.resume || undefined });
    if (args.continue) openings.push({ kind: "continue" });
    if (args.fork !== undefined) openings.push({ kind: "fork", id: args.fork });
    const [opening = { kind: "new" } as const, other] = openings;
    if (other) throw new OrcaError(execTexts.oneOpening());
    return openTui(context, {
      opening,
      prompt: args.prompt.join(" ") || undefined,
      plain: args.plain,
    });
  },
});

export const attach = command({
  operands: { id: word(texts.attachIdHelp) },
  flags: {
    exec: text(texts.attachExecHelp),
    ...runFlags,
    plain,
  },
  run({ id, exec, ...args }, context) {
    if (exec === undefined) {
      const stray = Object.keys(runFlags).find(
        (name) => args[name as keyof typeof runFlags] !== undefined,
      );
      if (stray) throw new OrcaError(texts.needsExec({ flag: stray }));
      const opening: Opening =
        id === undefined
          ? { kind: "overview" }
          : id === "new"
            ? { kind: "new" }
            : { kind: "attach", id };
      return openTui(context, { opening, plain: args.plain });
    }
    if (id === undefined) throw new OrcaError(texts.needsSession());
    const { settings } = context;
    return runHeadless(
      {
        opening: id === "new" ? { kind: "new", settings } : { kind: "join", id, settings },
        operands: [exec],
        useStdin: args.stdin !== false,
        detach: false,
        options: turnOptionsOf(args),
        reporter: reporterOf(args, context),
      },
      context,
    );
  },
});
