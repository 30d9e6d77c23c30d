// Which commands plainly change nothing. Whatever is not listed here is taken to change something.
import { type Command, type Script, parseScript } from "./script.ts";
import { type Word, isOption } from "./words.ts";

type Check = (args: Word[]) => boolean;

const names = (list: string) => list.split(" ");

/** No argument can make these write a file or start a program. */
const harmless = new Set(
  names(
    ": basename cat cd cksum cmp column comm cut df diff dirname du echo egrep exit expand expr " +
      "false fgrep fold grep head hexdump id jq ls md5sum nl nproc od paste pwd readlink realpath " +
      "rev seq sha1sum sha256sum sha512sum sleep stat strings tac tail tr true type uname wc which whoami",
  ),
);

/** A computed word could be any option, and so could a file that a leading wildcard finds. */
const isKnown = ({ kind, text }: Word) =>
  kind === "literal" || (kind === "pattern" && /^[\w./~]/.test(text));

const without =
  (option: RegExp): Check =>
  (args) =>
    args.every((word) => isKnown(word) && !option.test(word.text));

const only =
  (allowed: RegExp): Check =>
  (args) =>
    args.every((word) => word.kind === "literal" && allowed.test(word.text));

/** Their second operand is an output file. */
const oneOperand: Check = (args) =>
  args.every((word) => word.kind === "literal") &&
  args.filter((word) => !isOption(word)).length < 2;

const sedAddress = String.raw`(\d+|\$|/[^/\\]*/)`;
const sedStep = String.raw`(${sedAddress}(,(${sedAddress}|\+\d+))?)?([pdq=]|s/[^/\\[]*/[^/\\]*/[gip]*)`;
const sedPrinting = new RegExp(`^${sedStep}(; ?${sedStep})*;?$`);

const sed: Check = (args) =>
  args.every(isKnown) &&
  only(/^-[nEr]+$/)(args.filter(isOption)) &&
  sedPrinting.test(args.find((word) => !isOption(word))?.text ?? "");

/** Any `>` but that of `>=` may be a redirect, and gawk opens a connection for a name under /inet. */
const awk: Check = (args) =>
  args.every(isKnown) &&
  only(/^-F/)(args.filter(isOption)) &&
  !args.some(({ text }) => /system|getline|ARGV|inet|[|@]|>(?!=)|\\\n/.test(text));

// Git and the GNU tools accept any unambiguous start of a long option.
const gitQuery = without(/^(--(ou|ext|textc|op|filters|help)|-[a-zA-Z]*O)/);
const gitQueries = new Set(
  names(
    "blame cat-file check-ignore describe diff diff-tree for-each-ref grep log ls-files ls-tree " +
      "merge-base name-rev rev-list rev-parse shortlog show show-ref status",
  ),
);
const listing =
  (subcommand: RegExp): Check =>
  (args) =>
    subcommand.test(args[0]?.text ?? "") && gitQuery(args);
const gitListings = new Map<string, Check>([
  ["branch", only(/^(-[arv]+|--(all|list|remotes|show-current|merged|no-merged|sort=.*))$/)],
  ["tag", only(/^(-l|-n\d*|--list|--sort=.*)$/)],
  ["remote", (args) => only(/^(-v|--verbose)$/)(args) || listing(/^get-url$/)(args)],
  ["stash", listing(/^(list|show)$/)],
  ["worktree", listing(/^list$/)],
  ["reflog", listing(/^(show|-\d+|-n|)$/)],
  [
    "config",
    (args) =>
      listing(/^(--get|--get-all|--get-regexp|--list|-l)$/)(args) ||
      (args.length === 1 && only(/^\w+\.[\w.-]+$/)(args)),
  ],
]);

const git: Check = ([first, ...rest]) => {
  if (first?.kind !== "literal") return false;
  if (first.text === "--no-pager") return git(rest);
  if (first.text === "-C") return rest[0]?.kind === "literal" && git(rest.slice(1));
  return gitQueries.has(first.text)
    ? gitQuery(rest)
    : (gitListings.get(first.text)?.(rest) ?? false);
};

/** What a wrapper starts is a command of the script too, and is judged by itself. */
const wrapper =
  (options: RegExp): Check =>
  (args) => {
    const start = args.findIndex((word) => !options.test(word.text));
    const own = start < 0 ? args : args.slice(0, start + 1);
    return own.every((word) => word.kind === "literal") && !/^-|=/.test(args[start]?.text ?? "");
  };

const checks = new Map<string, Check>([
  ["awk", awk],
  ["base64", without(/^(--o|-[a-zA-Z]*o)/)],
  ["command", wrapper(/^-[vV]$/)],
  ["date", only(/^(\+.*|-u|-R|-I\w*|--utc)$/s)],
  ["file", without(/^(--co|-[a-zA-Z]*C)/)],
  ["find", without(/^-(delete|execdir|ok|fprint|fls)/)],
  ["git", git],
  ["nice", wrapper(/^(-n|\d+)$/)],
  ["printf", ([format]) => format?.kind === "literal" && !/^-|%[^a-zA-Z]*n/.test(format.text)],
  ["rg", without(/^(--(pre|hostname-bin|search-zip)(=|$)|-[a-zA-Z]*z)/)],
  ["sed", sed],
  ["sort", without(/^(--(o|co|t)|-[a-zA-Z]*[oT])/)],
  ["test", without(/^-[vR]$/)],
  ["time", wrapper(/^-p$/)],
  ["timeout", wrapper(/^[\d.]+[smh]?$/)],
  ["tree", without(/^-[a-zA-Z]*[oR]/)],
  ["uniq", oneOperand],
  ["xargs", wrapper(/^(-[0r]|-n\d*|\d+|-I\{\})$/)],
  ["xxd", oneOperand],
]);

/** A program given by its path could be anything, so only bare names count. */
export function isReadOnlyCommand({ words: [program, ...args], assignments }: Command): boolean {
  const setsLocale = (assignment: string) => /^(LC_ALL|LANG)=[\w.-]+$/.test(assignment);
  if (program?.kind !== "literal" || !assignments.every(setsLocale)) return false;
  return harmless.has(program.text) || (checks.get(program.text)?.(args) ?? false);
}

/** Whether its list of commands tells all that it runs. */
export const isTransparent = (script: Script): boolean =>
  script.parsed && !script.computesCode && !script.altersShell;

/** Whether a shell command can be seen, from its text alone, to change nothing. */
export async function isPlainlyReadOnly(source: string): Promise<boolean> {
  const script = await parseScript(source);
  return (
    isTransparent(script) && script.writes.length === 0 && script.commands.every(isReadOnlyCommand)
  );
}
