// Fails when text for a person is outside the catalogue, or when an entry of it is never used.
// `// untranslated: REASON` exempts the code that follows it or, above the imports, the whole file.
import { readFileSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { parseSync, visitorKeys } from "oxc-parser";

const AREA = /^protocol\/src\/messages\/.+\//;
const CLIENT = /^(client-[^/]+\/src|protocol\/src(?!\/(wire|messages)\/))\//;
const EXEMPTION = /^ untranslated: \S/;
/** Stands for a template's or an element's expression. */
const HOLE = "\0";

/** Calls `visit` with each node and its parent. Types, and what `skips` says, are left out. */
function walk(node, visit, skips = () => false, parent) {
  if (!node || /^TS(Literal|TemplateLiteral)Type$|^TSTypeQuery$/.test(node.type) || skips(node))
    return;
  visit(node, parent);
  for (const key of visitorKeys[node.type])
    for (const child of [node[key]].flat()) walk(child, visit, skips, node);
}

function parse(file) {
  const source = readFileSync(file, "utf8");
  const { program, comments, errors } = parseSync(file, source);
  if (errors.length > 0) throw new Error(`${file}: ${errors[0].message}`);
  const placeOf = ({ start }) => `${file}:${source.slice(0, start).split("\n").length}`;
  return { file, program, comments, placeOf };
}

function textOf(node) {
  if (node.type === "TemplateLiteral")
    return node.quasis.map(({ value }) => value.cooked).join(HOLE);
  return /^(Literal|JSXText)$/.test(node.type) && typeof node.value === "string"
    ? node.value
    : undefined;
}

/** Two words in a row, a word beside a value, or a capitalised word alone. A command is no prose. */
function isProse(text) {
  if (text === "Orca") return false;
  if (/^orca[: ]\s*[^,]*[^.]$/.test(text) && !/^orca: .*[a-z]/.test(text)) return false;
  if (/^[\w$-]+( (<[\w.]+>|\[[\w.]+\]))+$/.test(text)) return false;
  const shape = text
    .trim()
    .split(/\s+/)
    .map((token) => token.replaceAll(/^[(["']+|[)\]"'.,:;!?…]+$/g, ""))
    .map((token) => {
      if (/^[A-Z][a-z']+$/.test(token)) return "W";
      return /^([a-z][a-z']+|a)$/.test(token) ? "w" : token.includes(HOLE) ? "v" : "-";
    })
    .join("");
  return /W|w[wv]|vw/.test(shape);
}

/** Where a string is a name or a pattern, whatever it looks like. */
function isCode(node, parent) {
  if (parent.key === node || parent.source === node || parent.type === "SwitchCase") return true;
  if (parent.type === "BinaryExpression") return parent.operator !== "+";
  return /^(startsWith|endsWith|includes|querySelector(All)?|closest|matchMedia)$/.test(
    parent.callee?.property?.name ?? parent.callee?.name,
  );
}

const isStyle = ({ type, name, key }) =>
  /^(JSXAttribute|Property)$/.test(type) &&
  /^(class|className|style|rel|sandbox|d)$/.test((name ?? key).name);

/** The strings that an expression may come to, or is joined from. */
function stringsIn(node) {
  if (!node) return [];
  if (textOf(node) !== undefined) return [node];
  return [node.consequent, node.alternate, node.left, node.right].flatMap(stringsIn);
}

function strayTexts({ file, program, comments, placeOf }) {
  const marks = comments.filter(({ value }) => EXEMPTION.test(value)).map(({ end }) => end);
  const [first] = program.body;
  if (first?.type === "ImportDeclaration" && marks[0] < first.start) return [];
  // Nodes come in the order of the source, so the first one past a comment is what it is about.
  function isExempt(node) {
    if (node === program || !(marks[0] <= node.start)) return false;
    while (marks[0] < node.end) marks.shift();
    return true;
  }

  const found = [];
  const inClient = (node, parent) => {
    const text = textOf(node);
    if (text === undefined || isCode(node, parent)) return;
    if (node.type === "JSXText" ? /\p{L}{2}/u.test(text) : isProse(text)) found.push(node);
  };
  const inDaemon = ({ type, callee, arguments: given }) => {
    if (type === "NewExpression" && callee.name === "OrcaError") found.push(...stringsIn(given[0]));
  };
  if (CLIENT.test(file)) walk(program, inClient, (node) => isExempt(node) || isStyle(node));
  else if (file.startsWith("daemon/")) walk(program, inDaemon, isExempt);
  return found.map((node) => {
    const start = textOf(node).trim().replaceAll(HOLE, "{}").slice(0, 60);
    return `${placeOf(node)}: ${JSON.stringify(start)} is not in the catalogue`;
  });
}

const pathOf = (file, specifier) =>
  specifier.startsWith(".")
    ? posix.join(posix.dirname(file), specifier)
    : specifier.replace(/^#protocol\/(.*)/, "protocol/src/$1.ts");

/** Each is a file, an export and a key. An area that is indexed or passed on uses all of its keys. */
function usesIn({ file, program }) {
  const [uses, areas] = [[], new Map()];
  walk(program, (node, parent) => {
    if (node.type === "ImportSpecifier") {
      const path = pathOf(file, parent.source.value);
      if (AREA.test(path)) areas.set(node.local.name, `${path} ${node.imported.name}`);
    }
    const area = node.type === "Identifier" && areas.get(node.name);
    if (!area || parent.type === "ImportSpecifier") return;
    if (!parent.computed && (parent.property === node || parent.key === node)) return;
    uses.push(`${area} ${parent.object === node && !parent.computed ? parent.property.name : "*"}`);
  });
  return uses;
}

function unusedEntries({ file, program, placeOf }, uses) {
  const faults = [];
  walk(program, ({ callee, arguments: given }, parent) => {
    if (!/^define(Texts|Messages)$/.test(callee?.name)) return;
    const [name, { properties }] = given;
    for (const entry of properties) {
      const key = entry.key.name ?? entry.key.value;
      if (![key, "*"].some((each) => uses.has(`${file} ${parent.id?.name} ${each}`)))
        faults.push(`${placeOf(entry)}: no source uses ${name.value}.${key}`);
    }
  });
  return faults;
}

const sources = readdirSync(".")
  .filter((part) => /^(client-.+|protocol|daemon)$/.test(part))
  .flatMap((part) =>
    readdirSync(`${part}/src`, { recursive: true }).map(
      (name) => `${part}/src/${name.replaceAll("\\", "/")}`,
    ),
  )
  .filter((file) => /(?<!\.test|\.d)\.tsx?$/.test(file))
  .map(parse);
const uses = new Set(sources.flatMap(usesIn));
const faults = sources.flatMap((source) =>
  AREA.test(source.file) ? unusedEntries(source, uses) : strayTexts(source),
);
for (const fault of faults) console.error(fault);
if (faults.length > 0) console.error('See "A message" in CONTRIBUTING.md.');
process.exitCode = faults.length > 0 ? 1 : 0;
