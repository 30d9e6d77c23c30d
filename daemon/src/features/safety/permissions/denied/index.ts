// Withholds what denied files hold from every tool's result. No sandbox can keep a file's old
// versions from git, and in full-auto there is no sandbox.
import { resolve } from "node:path";
import { OrcaError } from "#protocol";
import type { Children } from "../../../../base/children.ts";
import { orUndefined } from "../../../../base/or-undefined.ts";
import { getOrCreate } from "../../../../base/maps.ts";
import { realPathOf } from "../../../../base/real-path.ts";
import { yieldIfBusy } from "../../../../base/steps.ts";
import { placesOf } from "../../../../policy/places.ts";
import { MASK } from "../../../../policy/secrets.ts";
import type { Feature } from "../../../../session/feature.ts";
import type { Turn } from "../../../../turn/turn.ts";
import { submodulesOf } from "../../../../workspace/gitlinks.ts";
import { askerOf, isWhole } from "./ask-git.ts";
import { contentsOf } from "./contents.ts";
import { withoutHunks } from "./hunks.ts";
import { denialsOf, isDenied } from "./rules.ts";
import { hiddenInWorkspace, trackedOf } from "./tracked.ts";

const NOTE = "[The masked lines are from a file that a rule denies. Do not try another way to it.]";
const TOO_LARGE =
  "Git holds more of the denied files than Orca can recognise in output, so a command that prints files from git is refused. Use git log -p or git diff, which leave those files out.";
/** These print a file with no diff's header to tell it by. */
const printsBlobs = /\bgit\b[^\n;|&]*\s(annotate|archive|blame|cat-file|grep|show\s[^\n;|&]*:)/;

const textsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsIn);

/** On a machine that has no git, no command can show its history either. */
function withoutGit(error: unknown): undefined {
  if (!(error instanceof OrcaError && error.data === "ENOENT")) throw error;
}

export function deniedFiles(children: Children) {
  /** Gives the commit that the turn began at, which no command of the turn has had a hand in. */
  const beginnings = new WeakMap<Turn, Promise<string | undefined>>();

  /** A repository may have many submodules, so a command that does not name git leaves them be. */
  async function catchUp(turn: Turn, withSubmodules = true): Promise<void> {
    const git = askerOf(turn, children);
    if (!git) return;
    await trackedOf(turn).refresh(turn, git);
    await contentsOf(turn).learnFromGit(turn, git);
    const checkouts = withSubmodules && denialsOf(turn).length > 0 ? [git] : [];
    for (const checkout of checkouts) {
      for (const folder of orUndefined(() => submodulesOf(checkout)) ?? []) {
        const inner = askerOf(turn, children, realPathOf(folder));
        if (!inner || checkouts.some(({ gitDir }) => gitDir === inner.gitDir)) continue;
        checkouts.push(inner);
        await contentsOf(turn).learnFromSubmodule(turn, inner);
      }
    }
  }

  function begin(turn: Turn): Promise<string | undefined> {
    const work = async () => {
      const asked = askerOf(turn, children)?.ask(["rev-parse", "-q", "--verify", "HEAD"]);
      const [head] = await Promise.all([asked, catchUp(turn)]);
      return head && isWhole(head) ? head.stdout.toString().trim() : undefined;
    };
    return getOrCreate(beginnings, turn, () => work().catch(withoutGit));
  }

  async function withheldFrom(turn: Turn, output: string): Promise<string> {
    const [contents, { workspace }] = [contentsOf(turn), placesOf(turn)];
    const isDeniedName = (name: string) => isDenied(turn, resolve(workspace, name));
    const lines = withoutHunks(output.split("\n"), isDeniedName, MASK);
    const found: string[][] = [];
    for (const line of lines) {
      found.push(contents.fragments.foundIn(line));
      await yieldIfBusy();
    }
    const [git, commit] = [askerOf(turn, children), await begin(turn)];
    const source = git && commit ? { git, commit } : undefined;
    const secret = await contents.onlyDenied(turn, found.flat(), source);
    const shown = lines
      .map((line, at) => (found[at]?.some((fragment) => secret.has(fragment)) ? MASK : line))
      .join("\n");
    return shown === output ? output : `${shown}\n${NOTE}`;
  }

  const hasRules = (turn: Turn) => denialsOf(turn).length > 0;
  const hasWork = (turn: Turn) => hasRules(turn) || hiddenInWorkspace(turn).length > 0;

  /** For the output of a command that is no tool call. */
  async function withhold(turn: Turn, output: string): Promise<string> {
    if (!hasRules(turn)) return output;
    await begin(turn);
    if (turn.journal.state.settings.mode === "full-auto")
      await contentsOf(turn).learnFromDisk(turn);
    await catchUp(turn).catch(withoutGit);
    return withheldFrom(turn, output);
  }

  const feature: Feature = {
    turnStarted: (turn) => void (hasWork(turn) && begin(turn).catch(() => {})),

    async authorise({ turn, intent }) {
      if (!hasRules(turn) || !printsBlobs.test(intent.command?.script ?? "")) return undefined;
      await begin(turn);
      return contentsOf(turn).hasGaps ? TOO_LARGE : undefined;
    },

    async aroundTool({ turn, intent, args, mode }, run) {
      if (!hasWork(turn)) return run();
      await begin(turn);
      const git = intent.command && askerOf(turn, children);
      if (git) await trackedOf(turn).refresh(turn, git).catch(withoutGit);
      if (!hasRules(turn)) return run();

      const contents = contentsOf(turn);
      // Only then can a command open them. A denied log would otherwise mask what a build prints.
      if (intent.command && (mode === "full-auto" || intent.command.escalate))
        await contents.learnFromDisk(turn);
      const result = await run();
      // It may have fetched, committed or stashed a version, and shown that too.
      if (intent.command)
        await catchUp(turn, /\bgit\b/.test(intent.command.script)).catch(withoutGit);
      for (const text of textsIn(args)) contents.markKnown(text);
      return { ...result, output: await withheldFrom(turn, result.output) };
    },
  };
  return { ...feature, withhold };
}
