// Tells placeholders from real secrets. Until then, all are masked.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Children } from "../../../base/children.ts";
import { getOrCreate } from "../../../base/maps.ts";
import { repositoryOf } from "../../../base/repository.ts";
import { yieldIfBusy } from "../../../base/steps.ts";
import { conversationOf } from "../../../context/conversation.ts";
import { isForSecrets, kindOfFile } from "../../../policy/secret-files.ts";
import type { Entry } from "../../../policy/secrets/known.ts";
import { isRandom } from "../../../policy/secrets/values.ts";
import type { Table } from "../../../store/store.ts";
import type { Turn } from "../../../turn/turn.ts";
import { inertGit } from "../../../workspace/read-git.ts";

/** Git tries each value on each line, so a long list is slow. The rest wait for the next call. */
const MAX_VALUES = 300;
const MAX_WAIT_MS = 2000;
const GIT_LIMITS = { timeoutMs: 20_000, maxOutputBytes: 2 ** 20, stopWhenFull: true };

const ofTests =
  /(^|[/._-])(tests?|specs?|fixtures?|testdata|examples?|samples?|mocks?|docs?)[/._-]/i;

/** Whether these committed files, named from `root`, make a value ordinary text. */
function isSource({ value, origins }: Entry, holders: string[], root: string): boolean {
  const sources = holders.filter((name) => !isForSecrets(name));
  // A generated key that stands only in committed settings was committed by mistake.
  const isSlip =
    isRandom(value) &&
    sources.every((name) => kindOfFile(name) === "settings" && !ofTests.test(name)) &&
    [...origins].every((origin) => holders.some((name) => join(root, name) === origin));
  return sources.length > 0 && !isSlip;
}

/** Whether the model wrote a value that nobody gave it, such as a test database's password. */
function isMadeUp(entry: Entry, { journal }: Turn): boolean {
  const { value, origins } = entry;
  if ([...origins].some((origin) => origin.startsWith("$") || isForSecrets(origin))) return false;
  const first = conversationOf(journal).messages.find((message) =>
    message.role === "assistant"
      ? message.toolCalls.some((call) => call.arguments.includes(value))
      : message.text.includes(value),
  );
  return entry.isMadeUp || first?.role === "assistant";
}

export class OrdinaryValues {
  private readonly pending = new Map<string, Promise<string>>();

  /** @param starts By root session, the commit that it began at: what it commits itself proves nothing. */
  constructor(
    private readonly children: Children,
    private readonly starts: Table<string>,
  ) {}

  /** Must have been awaited before the session's first change. Empty where there is no commit. */
  async startOf(rootId: string, turn: Turn): Promise<string> {
    const stored = this.starts.get([rootId]);
    if (stored !== undefined) return stored;
    const ask = async () => {
      const commit = (await this.git(turn, ["rev-parse", "-q", "--verify", "HEAD"])).trim();
      this.starts.put([rootId], commit);
      this.pending.delete(rootId);
      return commit;
    };
    return getOrCreate(this.pending, rootId, () => ask());
  }

  /** Judges the values that are new. In a huge repository, the answer comes for a later call. */
  async sortOut(rootId: string, turn: Turn): Promise<void> {
    const { known } = turn.secrets;
    const suspects = [...known.entries.values()].filter(({ forms }) => !forms.has("format"));
    if (suspects.length === 0) return;
    const commit = await this.startOf(rootId, turn);
    turn.secrets.beganAt(commit);
    const entries = suspects.filter(({ compared }) => !compared.has(commit)).slice(-MAX_VALUES);
    if (entries.length === 0) return;
    for (const entry of entries) entry.compared.add(commit);

    const judge = async () => {
      const matches = commit ? await this.matchesAt(commit, entries, turn) : [];
      for (const entry of entries) {
        const holders = matches.flatMap(({ name, text }) =>
          text.includes(entry.value) ? name : [],
        );
        known.judge(entry, commit, {
          isMadeUp: isMadeUp(entry, turn),
          isInSource: isSource(entry, holders, turn.workspace),
        });
        await yieldIfBusy();
      }
    };
    await Promise.race([judge(), sleep(MAX_WAIT_MS, undefined, { ref: false })]);
  }

  private async matchesAt(commit: string, entries: Entry[], turn: Turn) {
    const search = "--no-replace-objects grep -IFoz --no-color --no-line-number --no-column -f -";
    const values = entries.map(({ value }) => value).join("\n");
    const lines = (await this.git(turn, [...search.split(" "), commit, "--"], values)).split("\n");
    return [...new Set(lines)].map((line) => {
      const [name = "", text = ""] = line.slice(commit.length + 1).split("\0");
      return { name, text };
    });
  }

  /** Empty if git fails: the values then stay masked. */
  private async git({ workspace, env }: Turn, args: string[], stdin?: string): Promise<string> {
    if (repositoryOf(workspace)?.root !== workspace) return "";
    const spec = { ...inertGit(args, env, workspace), cwd: workspace, stdin, ...GIT_LIMITS };
    return this.children.run(spec).then(
      ({ stdout }) => stdout.toString(),
      () => "",
    );
  }
}
