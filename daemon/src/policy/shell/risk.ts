// Commands whose effects are hard to take back. This guards against mistakes, not against disguise.
import { riskMessages } from "#protocol/messages/daemon/risks";
import type { Phrase } from "../../base/phrases.ts";
import type { Removal } from "../findings.ts";
import type { Places } from "../places.ts";
import { Deletes } from "./deletes.ts";
import { type Locate, operandsOf } from "./files.ts";
import { isReadOnlyCommand } from "./read-only.ts";
import type { Command, Script } from "./script.ts";
import { type Word, fromSubcommand, here, programOf, textOf } from "./words.ts";
import { runsItsInput } from "./wrappers.ts";

export interface Risk {
  reason: () => Phrase;
  /** It cannot do its work inside the sandbox. */
  needsHost?: boolean;
  /** It destroys only this, in the repository that it runs in. */
  takes?: Removal["takes"];
  /** The same, where its text tells the place. */
  removes?: Removal;
}

const publishes = { reason: riskMessages.publishes, needsHost: true };
const installsGlobally = { reason: riskMessages.changesSoftware, needsHost: true };
const dropsData = { reason: riskMessages.dropsData };

/** By program, then by its arguments from the subcommand on. */
const knownRisks: [program: RegExp, args: RegExp, risk: Risk][] = [
  [/^(sudo|doas|su|pkexec)$/, /^/, { reason: riskMessages.otherUser, needsHost: true }],
  [
    /^git$/,
    /^(push|send-pack|(lfs|subtree) push)( |$)/,
    { reason: riskMessages.pushes, needsHost: true },
  ],
  [/^git$/, /^reset (.* )?--ha/, { reason: riskMessages.hardReset, takes: "changes" }],
  [
    /^git$/,
    /^((checkout|restore(?! (--staged|-S) (-- )?\S+$)) (.* )?(\.\/?|:\/|\*)|(checkout|switch) (.* )?(-f|--force|--discard-changes))( |$)/,
    { reason: riskMessages.discardsWork, takes: "changes" },
  ],
  [
    /^git$/,
    /^clean(?!.* (-[a-zA-Z]*n|--dry-run))(?=.* -[a-zA-Z]*[xX])/,
    { reason: riskMessages.deletesIgnored, takes: "unversioned" },
  ],
  [
    /^git$/,
    /^clean(?!.* (-[a-zA-Z]*n|--dry-run))( |$)/,
    { reason: riskMessages.deletesUntracked, takes: "untracked" },
  ],
  [
    /^git$/,
    /^(stash (drop|clear)|filter-(branch|repo)|reflog expire)/,
    { reason: riskMessages.discardsHistory },
  ],
  [
    /^git$/,
    /^config(?!.* (--get\S*|--list|-l|get|list)( |$)) (.* )?--(global|system)(?! [\w.-]+$)/,
    { reason: riskMessages.globalGitSettings, needsHost: true },
  ],
  [
    /^(p?npm|yarn|bun|cargo|poetry|uv|hatch|flit|deno|vsce|lerna|changeset)$/,
    /^(npm )?((un)?publish|deprecate|yank)(?!.*--dry-run)( |$)/,
    publishes,
  ],
  [
    /^(gem|docker|podman|helm|twine|dotnet)$/,
    /^(((image|nuget|compose) )?(push|upload)|(buildx )?build (.* )?--push)( |$)/,
    publishes,
  ],
  [/^(mvnw?|gradlew?)$/, /(^| )(deploy|publish)( |$)/, publishes],
  [/^gh$/, /^(release (create|upload|delete)|pr merge|repo (create|delete))( |$)/, publishes],
  [/^yarn$/, /^global (add|remove|upgrade)/, installsGlobally],
  [
    /^(cargo|go|gem|pipx|brew|apt|apt-get|dnf|yum|snap|port)$/,
    /^((un|re)?install|purge|upgrade)( |$)/,
    installsGlobally,
  ],
  [/^(apt|apt-get|dnf|yum|brew|snap|apk)$/, /^(remove|add|del)( |$)/, installsGlobally],
  [/^uv$/, /^(tool install|pip install (.* )?--system)/, installsGlobally],
  [
    /^(pip[\d.]*|python[\d.]*)$/,
    /^(pip )?install (.* )?--(user|break-system-packages)/,
    installsGlobally,
  ],
  [/^python[\d.]*$/, /^twine upload/, publishes],
  [/^(dropdb|mkfs(\..*)?)$/, /^/, { reason: riskMessages.destroysStorage }],
  [/^(prisma|pnpm|yarn|bun)$/, /^(prisma )?migrate reset/, dropsData],
  [
    /^(docker|podman)(-compose)?$/,
    /^(volume (rm|prune)|(system prune|(compose (.* )?)?down) (.* )?(-v|--volumes))( |$)/,
    { reason: riskMessages.deletesVolumes, needsHost: true },
  ],
  [/^(rails|rake)$/, /^db:(drop|reset)/, dropsData],
  [
    /^(terraform|tofu|pulumi|kubectl)$/,
    /^(apply|destroy|delete|up)( |$)/,
    { reason: riskMessages.liveInfrastructure, needsHost: true },
  ],
];

function isGlobalInstall(words: Word[]): boolean {
  const changes = /^(i|in|install|add|rm|remove|uninstall|up|update|upgrade|link)$/;
  return (
    /^(p?npm|bun)$/.test(programOf(words)) &&
    changes.test(fromSubcommand(words)[0]?.text ?? "") &&
    words.some(({ text }) => /^(-g|--global|--location=global)$/.test(text))
  );
}

const databaseClient =
  /^(psql|mysql|mariadb|sqlite3?|duckdb|mongosh?|redis-cli|clickhouse(-client)?|sqlcmd|cqlsh)$/;
const dropStatement =
  /\b(drop\s+(table|database|schema)|truncate\s+\w|flush(all|db)\b|drop(Database)?\(\))/i;

export function risksOf(
  source: string,
  script: Script,
  locate: Locate,
  places: Places,
): Map<Command, Risk> {
  const downloads = script.commands.some(({ words }) => /^(curl|wget)$/.test(programOf(words)));
  const runsUnseenCode = ({ words, isFed }: Command) =>
    (isFed && runsItsInput(words)) ||
    (/^((ba|da|z)?sh|eval|source|\.|python[\d.]*|ruby)$/.test(programOf(words)) &&
      words.some((word) => word.kind === "computed" && /\b(curl|wget)\b/.test(word.text)));

  const deletes = new Deletes(script, locate, places);

  // A move in the same script could bring anything into the path of a delete.
  const movesFiles = script.commands.some(({ words }) => /^(git )?mv /.test(textOf(words)));

  function removing(risk: Risk, paths: (string | undefined)[]): Risk {
    const known = paths.filter((path) => path !== undefined);
    const isClear = !movesFiles && known.length === paths.length;
    return isClear && risk.takes ? { ...risk, removes: { paths: known, takes: risk.takes } } : risk;
  }

  /** A clone that was made for an experiment holds nothing of the user's. */
  function inRepository(risk: Risk, command: Command): Risk | undefined {
    const { words } = command;
    const folder = words[1]?.text === "-C" ? words[2] : here;
    const isPlain = words.length - fromSubcommand(words).length === (folder === here ? 1 : 3);
    if (!isPlain || !folder) return risk;
    if (deletes.isScratch(folder, command)) return undefined;
    const reachesUp = words.some(
      ({ text, kind }) => kind === "computed" || /^(\.\.|:|\/)/.test(text),
    );
    return removing(
      risk,
      reachesUp && risk.takes !== "changes" ? [undefined] : deletes.pathsOf(folder, command),
    );
  }

  /** Nor does such a database. */
  function worksOnScratch(command: Command): boolean {
    const { words } = command;
    const [file] = /^(sqlite3?|duckdb)$/.test(programOf(words)) ? operandsOf(words) : [];
    return file !== undefined && (file.text === ":memory:" || deletes.isScratch(file, command));
  }

  function riskOf(command: Command): Risk | undefined {
    const { words } = command;
    if (isReadOnlyCommand(command)) return undefined;
    const program = programOf(words);
    const args = textOf(fromSubcommand(words));
    const known = knownRisks.find((row) => row[0].test(program) && row[1].test(args));
    if (known) return known[2].takes ? inRepository(known[2], command) : known[2];
    if (isGlobalInstall(words)) return installsGlobally;
    const trees = deletes.treesOf(command);
    if (trees.length > 0)
      return removing({ reason: riskMessages.deletesRecursively, takes: "all" }, trees);
    if (downloads && runsUnseenCode(command)) return { reason: riskMessages.runsDownloadedCode };
    // The statement may come through a pipe or a here-document, or the client may run in a container.
    const isClient = words.some(({ text }) => databaseClient.test(text.split("/").at(-1) ?? ""));
    return isClient && dropStatement.test(source) && !worksOnScratch(command)
      ? dropsData
      : undefined;
  }

  const risks = new Map<Command, Risk>();
  for (const command of script.commands) {
    const risk = riskOf(command);
    if (risk) risks.set(command, risk);
  }
  return risks;
}
