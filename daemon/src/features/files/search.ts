import picomatch from "picomatch";
import Type from "typebox";
import { count, flag, optional, text } from "#protocol/schema";
import type { Children } from "../../base/children.ts";
import { against } from "../../base/real-path.ts";
import type { Intent } from "../../policy/intent.ts";
import { visibilityFor } from "../../policy/visibility.ts";
import { type RunningCall, type Tool, type ToolResult, defineTool } from "../../tools/tool.ts";
import type { Turn } from "../../turn/turn.ts";
import { requireRegularFile, statIfAny } from "../../workspace/file.ts";
import { cutLine } from "../../workspace/page.ts";
import {
  type FoundLine,
  MAX_SHOWN_COLUMNS,
  type Search,
  listFiles,
  searchFiles,
} from "../../workspace/ripgrep.ts";
import { authorisedPath, nameOf, pathIntent } from "./paths.ts";
import { MAX_PAGE_BYTES, missingFile } from "./read-file.ts";

const DEFAULT_LIMIT = 200;
const MAX_CONTEXT_LINES = 20;
const ONLY_FILES = "glob lists only files; read_file lists a folder's entries.";
const paging = { head_limit: optional(count()), offset: optional(count()) };

interface Paging {
  head_limit?: number;
  offset?: number;
}

/** A glob's fixed start becomes part of the root, so that it is authorised, and searched even if ignored. */
function splitGlob(path = ".", given = ""): { root: string; glob: string } {
  // picomatch would read the parentheses of a name, as in `app/(shop)/`, as a group.
  const pattern = given.replaceAll(/(?<![\\@?+*!])\(([^()|]*)\)/g, "[(]$1[)]");
  const { base, glob, negated } = picomatch.scan(pattern, { unescape: true });
  if (negated || !pattern.includes("/")) return { root: path, glob: pattern };
  return { root: base.startsWith("~/") ? base : against(path, base), glob: glob && `./${glob}` };
}

function searchIntent(turn: Turn, pattern: string, root: string): Intent {
  const intent = pathIntent("read", turn, root);
  return { ...intent, target: intent.target === "." ? pattern : `${pattern} in ${intent.target}` };
}

async function prepare(children: Children, call: RunningCall, glob: string) {
  const { turn, tool, mode } = call;
  const root = authorisedPath(call);
  const stats = await statIfAny(root);
  if (!stats) throw missingFile(turn, root);
  if (!stats.isDirectory()) requireRegularFile(nameOf(turn, root), stats);
  const search: Search = {
    children,
    env: turn.env,
    signal: turn.signal,
    root,
    rootIsFile: stats.isFile(),
    glob,
  };
  return { search, isVisible: visibilityFor(turn, { tool: tool.name, mode, roots: [root] }) };
}

/** One page of results. Only those on the page are rendered. */
function pageOf<Item>(
  items: Item[],
  isPartial: boolean,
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
  if (items.length === 0)
    shown.push("No matches. Files that git ignores are searched only when the path names them.");
  else if (shown.length === 0) shown.push(`There are only ${items.length} matches.`);
  if (hasMore) shown.push(`[${offset + 1}-${next} of ${items.length}. Go on with offset=${next}.]`);
  if (isPartial) shown.push("[The search was too large to finish. Narrow it.]");
  return { output: shown.join("\n"), truncated: hasMore || isPartial };
}

export const globTool = (children: Children): Tool =>
  defineTool({
    name: "glob",
    description: "List files by glob, such as src/**/*.ts. Honours .gitignore.",
    parameters: Type.Object({ pattern: text(), path: optional(text()), ...paging }),
    listed: true,
    concurrent: true,
    intent: ({ pattern, path }, turn) =>
      searchIntent(turn, pattern, splitGlob(path || ".", pattern).root),
    async run(call) {
      const { search, isVisible } = await prepare(
        children,
        call,
        splitGlob(".", call.args.pattern).glob,
      );
      const { items, isPartial } = await listFiles(search);
      const files = items.filter(isVisible);
      const page = pageOf(files, isPartial, call.args, (path) => nameOf(call.turn, path));
      return files.length > 0 ? page : { ...page, output: `${page.output} ${ONLY_FILES}` };
    },
  });

/** Each match with the context lines that belong to it, so that a page counts matches. */
function byMatch(lines: FoundLine[], context: number): FoundLine[][] {
  const groups: FoundLine[][] = [];
  let lastMatch = -Infinity;
  let before: FoundLine[] = [];
  for (const line of lines) {
    if (line.isMatch) {
      groups.push([...before, line]);
      [lastMatch, before] = [line.number, []];
    } else if (line.number - lastMatch <= context) groups.at(-1)?.push(line);
    else before.push(line);
  }
  return groups;
}

function renderLine(turn: Turn, { path, number, text: line, isMatch }: FoundLine): string {
  turn.secrets.learnFrom([path]);
  const shown = cutLine(turn.secrets.mask(line), MAX_SHOWN_COLUMNS);
  return [nameOf(turn, path), number, shown].join(isMatch ? ":" : "-");
}

export const grepTool = (children: Children): Tool =>
  defineTool({
    name: "grep",
    description: "Search file contents by regular expression. Honours .gitignore.",
    parameters: Type.Object({
      pattern: text(),
      path: optional(text()),
      glob: optional(text()),
      ignore_case: optional(flag()),
      context: optional(count()),
      ...paging,
    }),
    listed: true,
    concurrent: true,
    intent: ({ pattern, path, glob }, turn) =>
      searchIntent(turn, pattern, splitGlob(path || ".", glob).root),
    async run(call) {
      const { pattern, glob, ignore_case: ignoreCase } = call.args;
      const context = Math.min(call.args.context ?? 0, MAX_CONTEXT_LINES);
      const { search, isVisible } = await prepare(children, call, splitGlob(".", glob).glob);
      const { items, isPartial } = await searchFiles(search, { pattern, ignoreCase, context });
      const matches = items.flatMap(([path, lines]) =>
        isVisible(path) ? byMatch(lines, context) : [],
      );
      return pageOf(matches, isPartial, call.args, (lines) =>
        lines.map((line) => renderLine(call.turn, line)).join("\n"),
      );
    },
  });
