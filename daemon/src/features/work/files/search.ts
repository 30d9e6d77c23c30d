import Type, { type Static } from "typebox";
import { count, flag, oneOf, optional, text } from "#protocol/wire/schema";
import type { Children } from "../../../base/children.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { type Tool, type ToolResult, defineTool } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { foldersNamedIn } from "../../../workspace/glob.ts";
import { cutLine } from "../../../workspace/page.ts";
import { isNamedPdf } from "../../../workspace/pdf.ts";
import {
  type Found,
  type FoundLine,
  MAX_SHOWN_COLUMNS,
  PatternError,
  type Query,
  type Search,
  countMatches,
  listFiles,
  searchFiles,
} from "../../../workspace/ripgrep.ts";
import { nameOf } from "./paths.ts";
import { MAX_PAGE_BYTES } from "./read-text.ts";
import { type Scope, scopeOf, searchIntent } from "./search-scope.ts";

const DEFAULT_LIMIT = 200;
const MAX_CONTEXT_LINES = 100;
const MAX_IGNORED_NAMES = 10;
const ONLY_FILES = "glob lists only files; read_file lists a folder's entries.";
const PLAIN_BAR = "Here \\| is a plain bar. For either of two patterns, write a|b.";
const paging = { head_limit: optional(count()), offset: optional(count()) };

interface Paging {
  head_limit?: number;
  offset?: number;
}

/** One page of results. Only those on the page are rendered. */
function pageOf<Item>(
  { items, isPartial }: Found<Item>,
  { head_limit, offset = 0 }: Paging,
  render: (item: Item) => string,
): ToolResult {
  const shown: string[] = [];
  let bytes = 0;
  for (const item of items.slice(offset, offset + (head_limit || DEFAULT_LIMIT))) {
    const entry = render(item);
    bytes += Buffer.byteLength(entry) + 1;
    if (bytes > MAX_PAGE_BYTES && shown.length > 0) break;
    shown.push(entry);
  }
  const next = offset + shown.length;
  const hasMore = next < items.length;
  if (shown.length === 0 && items.length > 0)
    shown.push(`There are only ${items.length} matches. Give a smaller offset.`);
  if (hasMore) shown.push(`[${offset + 1}-${next} of ${items.length}. Go on with offset=${next}.]`);
  if (isPartial) shown.push("[The search was too large to finish. Narrow it.]");
  return { output: shown.join("\n"), truncated: hasMore || isPartial };
}

/** The search for ignored files that a call may have meant, since it names their folder. */
function widened({ search, mayHideFiles }: Scope): Search | undefined {
  const inFolders = foldersNamedIn(search.glob);
  if (inFolders.length > 0 && !search.type) return { ...search, inFolders };
  return mayHideFiles ? { ...search, withIgnored: true, maxDepth: 1 } : undefined;
}

async function noMatches(
  turn: Turn,
  scope: Scope,
  find: (search: Search) => Promise<string[]>,
): Promise<string> {
  const { search, isVisible } = scope;
  if (isNamedPdf(search.root))
    return "No matches, but grep cannot see a PDF's text. Use read_file.";
  if (search.withIgnored || search.rootIsFile) return "No matches.";
  const wider = widened(scope);
  const ignored = wider ? await find(wider) : [];
  const names = ignored.filter(isVisible).map((path) => nameOf(turn, path));
  if (names.length === 0)
    return "No matches. Files that git ignores are searched only when the path names them.";
  const more = names.length - MAX_IGNORED_NAMES;
  return [
    "No matches, except in these files that git ignores. To search them, give one or its ignored folder as path:",
    ...names.slice(0, MAX_IGNORED_NAMES),
    ...(more > 0 ? [`[And ${more} more.]`] : []),
  ].join("\n");
}

export const globTool = (children: Children): Tool =>
  defineTool({
    name: "glob",
    description: "List files by glob, such as src/**/*.ts. Honours .gitignore.",
    parameters: Type.Object({ pattern: text(), path: optional(text()), ...paging }),
    listed: true,
    concurrent: true,
    intent: ({ pattern, path }, turn) => searchIntent(turn, pattern, { path, glob: pattern }),
    async run(call) {
      const { turn, args } = call;
      const scope = await scopeOf(children, call, { path: args.path, glob: args.pattern });
      const { items, isPartial } = await listFiles(scope.search);
      const found = { items: items.filter(scope.isVisible), isPartial };
      const page = pageOf(found, args, (path) => nameOf(turn, path));
      if (page.output) return page;
      const why = await noMatches(turn, scope, async (search) => (await listFiles(search)).items);
      return { output: `${why}\n${ONLY_FILES}` };
    },
  });

/** Each match with the context lines that belong to it, so that a page counts matches. */
function byMatch(lines: FoundLine[], after: number): FoundLine[][] {
  const groups: FoundLine[][] = [];
  let lastMatch = -Infinity;
  let before: FoundLine[] = [];
  for (const line of lines) {
    if (line.isMatch) {
      groups.push([...before, line]);
      [lastMatch, before] = [line.number, []];
    } else if (line.number - lastMatch <= after) groups.at(-1)?.push(line);
    else before.push(line);
  }
  return groups;
}

function renderLine(turn: Turn, { path, number, text: line, isMatch }: FoundLine): string {
  turn.secrets.learnFrom([path]);
  const shown = cutLine(turn.secrets.mask(line), MAX_SHOWN_COLUMNS);
  return [nameOf(turn, path), number, shown].join(isMatch ? ":" : "-");
}

const GrepArguments = Type.Object({
  pattern: text(),
  path: optional(text()),
  glob: optional(text()),
  type: optional(text()),
  ignore_case: optional(flag()),
  fixed: optional(flag()),
  multiline: optional(flag()),
  output: optional(oneOf("lines", "files", "count")),
  context: optional(count()),
  before: optional(count()),
  after: optional(count()),
  ...paging,
});
type GrepArguments = Static<typeof GrepArguments>;

const queryOf = (args: GrepArguments): Query => ({ ...args, ignoreCase: args.ignore_case });

/** Its output is empty if nothing matches. */
async function grep(turn: Turn, scope: Scope, args: GrepArguments): Promise<ToolResult> {
  const { search, isVisible } = scope;
  if (args.output === "files" || args.output === "count") {
    const { items, isPartial } = await countMatches(search, queryOf(args));
    const found = { items: items.filter(([path]) => isVisible(path)), isPartial };
    return pageOf(found, args, ([path, matches]) =>
      args.output === "count" ? `${nameOf(turn, path)}:${matches}` : nameOf(turn, path),
    );
  }
  const asked = [args.before, args.after].map((lines) => lines || args.context || 0);
  const [before = 0, after = 0] = asked.map((lines) => Math.min(lines, MAX_CONTEXT_LINES));
  const { items, isPartial } = await searchFiles(search, queryOf(args), { before, after });
  const matches = items.flatMap(([path, lines]) => (isVisible(path) ? byMatch(lines, after) : []));
  const page = pageOf({ items: matches, isPartial }, args, (lines) =>
    lines.map((line) => renderLine(turn, line)).join("\n"),
  );
  if (!page.output || Math.max(...asked) <= MAX_CONTEXT_LINES) return page;
  const remark = `[Context stops at ${MAX_CONTEXT_LINES} lines. Use read_file for more.]`;
  return { ...page, output: `${page.output}\n${remark}` };
}

/** A pattern such as `render(` is nearly always code that was meant as it stands. */
async function grepAsText(turn: Turn, scope: Scope, args: GrepArguments, error: PatternError) {
  const fault = `The pattern is not a valid regular expression (${error.message})`;
  const page = await grep(turn, scope, { ...args, fixed: true });
  if (page.output)
    return { ...page, output: `[${fault}, so it was taken as plain text.]\n${page.output}` };
  throw new ToolError(
    `${fault}, and as plain text it has no matches. Put a backslash before each ( [ { * + ? that stands for itself.`,
  );
}

export const grepTool = (children: Children): Tool =>
  defineTool({
    name: "grep",
    description: "Search file contents by regular expression. Honours .gitignore.",
    parameters: GrepArguments,
    listed: true,
    concurrent: true,
    intent: (args, turn) => searchIntent(turn, args.pattern, args),
    async run(call) {
      const { turn, args } = call;
      if (args.pattern.includes("\0"))
        throw new ToolError("A pattern cannot hold a NUL character. Leave it out.");
      const scope = await scopeOf(children, call, args);
      const page = await grep(turn, scope, args).catch((error: unknown) => {
        if (error instanceof PatternError) return grepAsText(turn, scope, args, error);
        throw error;
      });
      if (page.output) return page;
      const find = async (search: Search) =>
        (await countMatches(search, queryOf(args))).items.map(([path]) => path);
      const why = await noMatches(turn, scope, find);
      const meansEither = !args.fixed && args.pattern.includes("\\|");
      return { output: meansEither ? `${why}\n${PLAIN_BAR}` : why };
    },
  });
