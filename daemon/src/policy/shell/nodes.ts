// Questions about the nodes of a parsed script.
import { type SyntaxNode, childrenOf } from "../../base/tree-sitter.ts";
import { wordOf } from "./words.ts";

export const isRedirect = (node: SyntaxNode) => node.type.endsWith("_redirect");
export const isAssignment = (node: SyntaxNode) => node.type === "variable_assignment";

export function isPipedTo(node: SyntaxNode): boolean {
  const { parent } = node;
  if (!parent) return false;
  const follows = parent.type === "pipeline" && parent.startIndex < node.startIndex;
  return follows || parent.firstChild?.type === ">(" || isPipedTo(parent);
}

export const delimiterOf = (body: SyntaxNode) =>
  body.parent?.children.find((child) => child?.type === "heredoc_start")?.text ?? "";

/** The node's text, with an `x` in place of each of these children. */
export function textOutside(node: SyntaxNode, children: SyntaxNode[]): string {
  const { text, startIndex } = node;
  const starts = [0, ...children.map((child) => child.endIndex - startIndex)];
  const ends = children.map((child) => child.startIndex - startIndex);
  return starts.map((start, index) => text.slice(start, ends[index])).join("x");
}

export const substitutionsIn = (node: SyntaxNode) =>
  node.descendantsOfType("command_substitution").filter((each) => each !== null);

export const textOutsideSubstitutions = (body: SyntaxNode) =>
  textOutside(
    body,
    childrenOf(body).filter((child) => child.type !== "heredoc_content"),
  );

/** The grammar hangs the redirects of `a && b > f` on the whole list; the shell gives them to `b`. */
export function redirectsAfter(node: SyntaxNode): SyntaxNode[] {
  const { parent } = node;
  if (parent?.type === "redirected_statement") return childrenOf(parent).filter(isRedirect);
  const isLast = parent?.endIndex === node.endIndex;
  return isLast && /^(list|pipeline|negated_command)$/.test(parent.type)
    ? redirectsAfter(parent)
    : [];
}

/** In `git >log push`, the grammar takes `push` for a second destination. */
export function strayArguments(redirect: SyntaxNode): SyntaxNode[] {
  const field = (name: string) =>
    redirect.childrenForFieldName(name).filter((each) => each !== null);
  const closes = /^\d*[<>]&-/.test(redirect.text);
  return [
    ...field("destination").slice(closes ? 0 : 1),
    ...field("argument"),
    ...field("redirect").flatMap(strayArguments),
  ];
}

/** The text of a here-document or here-string. */
export function inlineInput(redirect: SyntaxNode): string[] {
  const children = childrenOf(redirect);
  if (redirect.type === "herestring_redirect") return children.map((child) => wordOf(child).text);
  return children.filter((child) => child.type === "heredoc_body").map((child) => child.text);
}
