// Commands whose effects are hard to take back. This guards against mistakes, not against disguise.
import { relative, sep } from "node:path";
import { isWithin } from "../../base/real-path.ts";
import type { Places } from "../places.ts";
import { type Locate, operandsOf } from "./files.ts";
import { isReadOnlyCommand } from "./read-only.ts";
import type { Command, Script } from "./script.ts";
import { type Word, fromSubcommand, isOption, programOf } from "./words.ts";
import { runsItsInput } from "./wrappers.ts";

export interface Risk {
  reason: string;
  /** It cannot do its work inside the sandbox. */
  needsHost?: boolean;
}

const publishes = { reason: "It publishes.", needsHost: true };
const installsGlobally = { reason: "It changes software outside the project.", needsHost: true };
const dropsData = { reason: "It drops data from a database." };

/** By program, then by its arguments from the subcommand on. */
const knownRisks: [program: RegExp, args: RegExp, risk: Risk][] = [
  [/^(sudo|doas|su|pkexec)$/, /^/, { reason: "It runs as another user.", needsHost: true }],
  [
    /^git$/,
    /^(push|send-pack|(lfs|subtree) push)( |$)/,
    { reason: "It pushes to a remote.", needsHost: true },
  ],
  [/^git$/, /^reset (.* )?--ha/, { reason: "A hard reset discards uncommitted work." }],
  [/^git$/, /^clean(?!.* (-[a-zA-Z]*n|--dry-run))( |$)/, { reason: "It deletes untracked files." }],
  [
    /^git$/,
    /^(stash (drop|clear)|filter-(branch|repo)|reflog expire)/,
    { reason: "It discards git history." },
  ],
  [
    /^git$/,
    /^config(?!.* (--get\S*|--list|-l|get|list)( |$)) (.* )?--(global|system)(?! [\w.-]+$)/,
    { reason: "It changes git's settings for every repository.", needsHost: true },
  ],
  [
    /^(p?npm|yarn|bun|cargo|poetry|uv|hatch|flit|deno|vsce|lerna|changeset)$/,
    /^(npm )?((un)?publish|deprecate|yank)(?!.*--dry-run)( |$)/,
    publishes,
  ],
  [/^(gem|docker|podman|helm|twine|dotnet)$/, /^((image|nuget) )?(push|upload)( |$)/, publishes],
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
  [/^(dropdb|mkfs(\..*)?)$/, /^/, { reason: "It destroys a database or a file system." }],
  [/^prisma$/, /^migrate reset/, dropsData],
  [/^(rails|rake)$/, /^db:(drop|reset)/, dropsData],
  [
    /^(terraform|tofu|pulumi|kubectl)$/,
    /^(apply|destroy|delete|up)( |$)/,
    { reason: "It changes live infrastructure.", needsHost: true },
  ],
];

const textOf = (words: Word[]) => words.map((word) => word.text).join(" ");

function isGlobalInstall(words: Word[]): boolean {
  const changes = /^(i|in|install|add|rm|remove|uninstall|up|update|upgrade|link)$/;
  return (
    /^(p?npm|bun)$/.test(programOf(words)) &&
    changes.test(fromSubcommand(words)[0]?.text ?? "") &&
    words.some(({ text }) => /^(-g|--global|--location=global)$/.test(text))
  );
}

const buildOutput =
  /^(node_modules|dist|build|out|target|obj|coverage|htmlcov|te?mp|_build|__pycache__|\.?venv|.+\.(egg-info|pyc|o|tsbuildinfo)|\.(build|cache|gradle|next|nuxt|output|parcel-cache|svelte-kit|tox|turbo|(mypy|pytest|ruff)_cache))$/;

function isDisposable(path: string | undefined, { workspace, temp }: Places): boolean {
  if (path === undefined || isWithin(workspace, path)) return false;
  if (!isWithin(path, workspace)) {
    return temp.some((folder) => isWithin(path, folder) && !/^\*?$/.test(relative(folder, path)));
  }
  const names = relative(workspace, path).split(sep);
  const output = names.findIndex((name) => buildOutput.test(name));
  // `src/build` is source code; a cache is a cache wherever it is.
  return (
    output >= 0 && (!names.slice(0, output).includes("src") || /[._]/.test(names[output] ?? ""))
  );
}

/** `find` deletes, by itself or through `rm`. */
const isDeletingFind = (words: Word[]) =>
  programOf(words) === "find" && / -(delete|exec(dir)? rm)( |$)/.test(textOf(words));

function deletesTooMuch(
  { words, trail }: Command,
  script: Script,
  locate: Locate,
  places: Places,
): boolean {
  const anyPrecious = (targets: Word[]) =>
    targets.some((word) => !isDisposable(locate(word, trail), places));
  if (isDeletingFind(words)) {
    const name = /^[^!(]* -name (\S+)/.exec(textOf(words))?.[1] ?? "";
    if (buildOutput.test(name) && !/ -(o|or|not) /.test(textOf(words))) return false;
    const roots = words.slice(1, words.findIndex(isOption));
    return roots.length === 0 || anyPrecious(roots);
  }
  const program = programOf(words);
  const isRecursive = words.some(({ text }) => /^(-[a-zA-Z]*[rR]|--r)/.test(text));
  if (program !== "rimraf" && !(program === "rm" && isRecursive)) return false;
  const isJudgedAsFind = script.commands.some((other) => isDeletingFind(other.words));
  return anyPrecious(operandsOf(words).filter(({ text }) => !(isJudgedAsFind && text === "{}")));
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
  const runsUnseenCode = (words: Word[]) =>
    runsItsInput(words) ||
    (/^((ba|da|z)?sh|eval|source|\.|python[\d.]*|ruby)$/.test(programOf(words)) &&
      words.some((word) => word.kind === "computed" && /\b(curl|wget)\b/.test(word.text)));

  function riskOf(command: Command): Risk | undefined {
    const { words } = command;
    if (isReadOnlyCommand(command)) return undefined;
    const program = programOf(words);
    const args = textOf(fromSubcommand(words));
    const known = knownRisks.find((row) => row[0].test(program) && row[1].test(args));
    if (known) return known[2];
    if (isGlobalInstall(words)) return installsGlobally;
    if (deletesTooMuch(command, script, locate, places)) {
      return { reason: "It deletes recursively, beyond build output." };
    }
    if (downloads && runsUnseenCode(words)) return { reason: "It runs downloaded code." };
    // The statement may come through a pipe or a here-document, or the client may run in a container.
    const isClient = words.some(({ text }) => databaseClient.test(text.split("/").at(-1) ?? ""));
    return isClient && dropStatement.test(source) ? dropsData : undefined;
  }

  const risks = new Map<Command, Risk>();
  for (const command of script.commands) {
    const risk = riskOf(command);
    if (risk) risks.set(command, risk);
  }
  return risks;
}
