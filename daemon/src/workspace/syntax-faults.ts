// Where a source or data file fails to parse.
import { existsSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import type { ParseError } from "jsonc-parser";
import { TomlError, parse as parseToml } from "smol-toml";
import { ancestorsOf } from "../base/repository.ts";
import { type SyntaxNode, childrenOf, parserFor } from "../base/tree-sitter.ts";
import { mayBeGap } from "./grammar-gaps.ts";
import { grammarOf } from "./outline.ts";

/** Lines count from 1. */
export interface Fault {
  line: number;
  lastLine: number;
  /** In a few words, where the parser can say. */
  reason?: string;
  /** Equal for faults that look alike, wherever they are. */
  shape: string;
  /** The code there may be valid, and too much for the grammar. */
  isDoubtful?: boolean;
}

export interface Findings {
  faults: Fault[];
  /** How many brackets lack a partner. */
  unpaired?: number;
}

export interface Checker {
  check: (text: string) => Promise<Findings>;
  maxBytes: number;
}

/** The edit's result waits for the parser, and YAML's is the slowest. */
const MAX_BYTES = 512 * 1024;
const MAX_YAML_BYTES = 128 * 1024;
const MAX_FAULTS = 200;
/** Recovering from errors can take a grammar far longer than parsing does. */
const TIMEOUT_MS = 500;

const lineAt = (text: string, offset: number) => text.slice(0, offset).split("\n").length;
const faultAt = (line: number, reason: string): Fault => ({
  line,
  lastLine: line,
  reason,
  shape: reason,
});

/** The innermost errors, which say best where the trouble is. */
function errorsUnder(root: SyntaxNode): Fault[] {
  const faults: Fault[] = [];
  const pending = [root];
  for (let node; (node = pending.pop()) && faults.length < MAX_FAULTS;) {
    const children = node.children.filter((child) => child !== null);
    const faulty = children.filter((child) => child.hasError || child.isError);
    pending.push(...faulty.reverse());
    if (faulty.length > 0) continue;
    const [line, lastLine] = [node.startPosition.row + 1, node.endPosition.row + 1];
    const missing = node.isNamed ? node.type : `"${node.type}"`;
    if (node.isMissing) faults.push(faultAt(line, `missing ${missing}`));
    else faults.push({ line, lastLine, shape: children.map(({ type }) => type).join(" ") });
  }
  return faults;
}

/** The ways to open each, and then the way to close it. */
const brackets = ["{ ${ #{ }", "( )", "[ ]"];
/** In a shell, brackets also stand alone, as in `case`. */
const shellBrackets = ["if fi", "do done", "case esac"];

function unpairedIn(root: SyntaxNode, grammar: string): number {
  const count = (types: string[]) =>
    root.descendantsOfType(types).filter((node) => !node?.isMissing).length;
  return (grammar === "bash" ? shellBrackets : brackets)
    .map((pair) => pair.split(" "))
    .reduce((sum, types) => sum + Math.abs(count(types.slice(0, -1)) - count(types.slice(-1))), 0);
}

/** Python's grammar takes an empty block, and statements that do not line up. */
function indentationFaults(root: SyntaxNode): Fault[] {
  return root.descendantsOfType(["module", "block"]).flatMap((block) => {
    if (!block) return [];
    const statements = childrenOf(block).filter(({ isExtra }) => !isExtra);
    if (statements.length === 0 && block.type === "block")
      return faultAt(block.startPosition.row + 1, "an indented block must follow");
    const column = block.type === "module" ? 0 : statements[0]?.startPosition.column;
    const stray = statements.find(
      ({ startPosition }, index) =>
        startPosition.column !== column &&
        startPosition.row !== statements[index - 1]?.endPosition.row,
    );
    return stray ? faultAt(stray.startPosition.row + 1, "unexpected indentation") : [];
  });
}

/** No grammar here reads Flow's types. A project that uses them need not mark each file. */
const mayBeFlow = (path: string, text: string) =>
  /^[ \t]*(\/\/|\/?\*).*@(no)?flow(?![\w/-])/m.test(text) ||
  ancestorsOf(dirname(path)).some((folder) => existsSync(join(folder, ".flowconfig")));

async function checkSource(path: string, grammar: string, text: string): Promise<Findings> {
  if (grammar === "javascript" && mayBeFlow(path, text)) return { faults: [] };
  const read = (root: SyntaxNode): Findings => {
    if (root.hasError) return { faults: errorsUnder(root), unpaired: unpairedIn(root, grammar) };
    return { faults: grammar === "python" ? indentationFaults(root) : [] };
  };
  const findings = (await parserFor(grammar))(`${text}\n`, read, TIMEOUT_MS);
  const lines = text.split("\n");
  for (const fault of findings.faults) {
    const around = lines.slice(Math.max(0, fault.line - 2), fault.lastLine);
    fault.isDoubtful = mayBeGap(grammar, around.join("\n"));
  }
  return findings;
}

/** Their readers take trailing commas. */
const relaxedJson =
  /\.(jsonc|code-workspace)$|(^|\/)(\.vscode|\.devcontainer|\.zed)\/|(^|\/)([jt]sconfig|\.?devcontainer|\.eslintrc|\.oxlintrc|deno|turbo|appsettings)[^/]*$/;
/** Their readers take no comments. Of other files that is not known. */
const strictJson = /^(package(-lock)?|composer)\.json$|\.ipynb$/;

async function checkJson(path: string, text: string): Promise<Findings> {
  const { printParseErrorCode, visit } = await import("jsonc-parser");
  const disallowComments = strictJson.test(basename(path));
  let hasComments = false;
  const errorsWith = (allowTrailingComma: boolean) => {
    const errors: ParseError[] = [];
    const visitor = {
      onComment: () => void (hasComments = true),
      onError: (error: ParseError["error"], offset: number, length: number) =>
        void errors.push({ error, offset, length }),
    };
    visit(text, visitor, { allowTrailingComma, disallowComments, allowEmptyContent: true });
    return errors;
  };
  let errors = errorsWith(relaxedJson.test(path));
  if (errors.length > 0 && hasComments) errors = errorsWith(true);
  const faults = errors.slice(0, MAX_FAULTS).map(({ error, offset }) => {
    const reason = printParseErrorCode(error).replaceAll(/\B[A-Z]/g, " $&");
    // What is missing, or is one comma too many, belongs after the last thing that was written.
    const at = reason.endsWith("Expected") ? text.slice(0, offset).trimEnd().length : offset;
    const fault = faultAt(lineAt(text, at), reason.toLowerCase());
    return { ...fault, lastLine: lineAt(text, offset) };
  });
  return { faults };
}

/** As in a Helm chart, which is YAML only once it is filled in. */
const templateTag = /^\s*(\{\{|\{%|<%)|[:-] +(\{\{|<%)/m;

async function checkYaml(text: string): Promise<Findings> {
  if (templateTag.test(text)) return { faults: [] };
  const { parseAllDocuments } = await import("yaml");
  const documents = parseAllDocuments(text, { prettyErrors: false, merge: true });
  const errors = documents.flatMap((document) => document.errors).slice(0, MAX_FAULTS);
  return { faults: errors.map(({ pos, message }) => faultAt(lineAt(text, pos[0]), message)) };
}

function checkToml(text: string): Promise<Findings> {
  try {
    parseToml(text, { integersAsBigInt: "asNeeded" });
    return Promise.resolve({ faults: [] });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = error.message.replace(/^Invalid TOML document: |\n.*/gs, "");
    return Promise.resolve({ faults: [faultAt(error.line, reason)] });
  }
}

/** Undefined for a kind of file that no parser here knows. */
export function checkerFor(path: string): Checker | undefined {
  const extension = extname(path).toLowerCase();
  const maxBytes = MAX_BYTES;
  if (/^\.(jsonc?|ipynb|code-workspace)$/.test(extension))
    return { check: (text) => checkJson(path, text), maxBytes };
  if (/^\.ya?ml$/.test(extension)) return { check: checkYaml, maxBytes: MAX_YAML_BYTES };
  if (extension === ".toml") return { check: checkToml, maxBytes };
  const grammar = grammarOf(path);
  return grammar ? { check: (text) => checkSource(path, grammar, text), maxBytes } : undefined;
}
