// The classes and functions of a source file, from its syntax tree.
import { extname } from "node:path";
import { shortened } from "#protocol";
import { type SyntaxNode, childrenOf, parserFor } from "../base/tree-sitter.ts";

const MAX_SIGNATURE_LENGTH = 160;

const scripts =
  "class_declaration abstract_class_declaration function_declaration generator_function_declaration " +
  "method_definition abstract_method_signature method_signature function_signature " +
  "interface_declaration type_alias_declaration enum_declaration internal_module module " +
  "arrow_function function_expression generator_function class";

/** By grammar: its files' extensions, and the types of node that define something. */
const languages = {
  javascript: ["js jsx mjs cjs", scripts],
  typescript: ["ts mts cts", scripts],
  tsx: ["tsx", scripts],
  python: ["py pyi", "class_definition function_definition"],
  go: ["go", "function_declaration method_declaration type_spec method_elem"],
  rust: [
    "rs",
    "function_item function_signature_item struct_item enum_item union_item trait_item impl_item mod_item type_item macro_definition",
  ],
  java: [
    "java",
    "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration method_declaration constructor_declaration",
  ],
  "c-sharp": [
    "cs",
    "namespace_declaration class_declaration interface_declaration struct_declaration enum_declaration record_declaration method_declaration constructor_declaration property_declaration local_function_statement",
  ],
  cpp: [
    "c h cc cpp cxx hh hpp hxx",
    "function_definition function_declarator class_specifier struct_specifier union_specifier enum_specifier namespace_definition",
  ],
  ruby: ["rb rake", "class module singleton_class method singleton_method"],
  php: [
    "php",
    "class_declaration interface_declaration trait_declaration enum_declaration function_definition method_declaration",
  ],
  bash: ["sh bash", "function_definition"],
} as const;

export const outlinedExtensions = (): string[] =>
  Object.values(languages).flatMap(([extensions]) => extensions.split(" "));

function languageOf(path: string) {
  const extension = extname(path).slice(1).toLowerCase();
  return Object.entries(languages).find(([, [extensions]]) =>
    extensions.split(" ").includes(extension),
  );
}

export const grammarOf = (path: string): string | undefined => languageOf(path)?.[0];

export interface Definition {
  /** From 1. */
  firstLine: number;
  lastLine: number;
  depth: number;
  signature: string;
}

const anonymous = /^(arrow_function|function_expression|generator_function|class)$/;
const naming =
  /^(variable_declarator|(public_)?field_definition|pair|assignment_expression|export_statement)$/;
const preamble = /decorator|annotation$|attribute_list|comment/;

/** The node whose text begins the definition, or nothing when `node` only looks like one. */
function headOf(node: SyntaxNode): SyntaxNode | undefined {
  const { type } = node;
  let { parent } = node;
  if (type.endsWith("_specifier")) return node.childForFieldName("body") ? node : undefined;
  if (type === "function_declarator") {
    while (parent?.type.endsWith("_declarator")) parent = parent.parent;
    return parent && /^(field_)?declaration$/.test(parent.type) ? parent : undefined;
  }
  if (!anonymous.test(type) || node.childForFieldName("name")) return node;
  return parent && naming.test(parent.type) ? parent : wrappingDeclarationOf(node);
}

/** As in `const List = memo(() => {})`. Inside a function, such a callback is only a step. */
function wrappingDeclarationOf(node: SyntaxNode): SyntaxNode | undefined {
  let outer = node;
  while (outer.parent?.type === "arguments" && !outer.previousNamedSibling && outer.parent.parent)
    outer = outer.parent.parent;
  const declarator = outer.parent;
  const isAtTop = /^(program|export_statement)$/.test(declarator?.parent?.parent?.type ?? "");
  const isBlock = node.endPosition.row > node.startPosition.row;
  return declarator?.type === "variable_declarator" && isAtTop && isBlock ? declarator : undefined;
}

/** Where the declaration's own words start, after its annotations. */
function startOf(head: SyntaxNode): number {
  const parts = head.children.flatMap((part) =>
    part?.type === "modifiers" ? part.children : part,
  );
  return (parts.find((part) => part && !preamble.test(part.type)) ?? head).startIndex;
}

function signatureOf(source: string, head: SyntaxNode, node: SyntaxNode): string {
  const start = startOf(head);
  const body = node.childForFieldName("body");
  const comment = childrenOf(node).find(
    (part) => part.type === "comment" && part.startIndex > start,
  );
  const end = Math.min(body?.startIndex ?? head.endIndex, comment?.startIndex ?? Infinity);
  const text = source.slice(start, Math.min(end, start + 4 * MAX_SIGNATURE_LENGTH));
  const line = (body ? text : text.replace(/(\{|(?<![(,\s]))[ \t\r]*\n(?!\s*\)).*/s, ""))
    .replaceAll(/\s+/g, " ")
    .replaceAll(/(?<=\() |,? (?=\))/g, "")
    .replace(/\s*(=>|[:;])?\s*$/, "");
  return shortened(line, MAX_SIGNATURE_LENGTH);
}

/** In the order of the file. Undefined for a language that has no grammar here. */
export async function outlineOf(
  path: string,
  source: string,
): Promise<{ definitions: Definition[]; hasErrors: boolean } | undefined> {
  const language = languageOf(path);
  if (!language) return undefined;
  const [grammar, [, types]] = language;
  return (await parserFor(grammar))(source, (root) => {
    const definitions: Definition[] = [];
    const enclosingEnds: number[] = [];
    for (const node of root.descendantsOfType(types.split(" "))) {
      // Keywords such as `class` are nodes of that type too, without a name in the grammar.
      const head = node?.isNamed && headOf(node);
      if (!head) continue;
      while ((enclosingEnds.at(-1) ?? Infinity) <= node.startIndex) enclosingEnds.pop();
      definitions.push({
        firstLine: head.startPosition.row + 1,
        lastLine: head.endPosition.row + 1,
        depth: enclosingEnds.length,
        signature: signatureOf(source, head, node),
      });
      enclosingEnds.push(head.endIndex);
    }
    return { definitions, hasErrors: root.hasError };
  });
}
