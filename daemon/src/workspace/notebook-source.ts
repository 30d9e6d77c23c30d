// A notebook's cells as one plain text to edit, and the way back that rewrites only changed sources.
import type { Node } from "jsonc-parser";
import { encodeLike } from "../base/encoding.ts";
import { decodeText } from "../base/text.ts";
import { ToolError } from "../base/tool-error.ts";
import { isLossy } from "./file.ts";

/** A noncharacter, on a line of its own, so that no quotation reaches from one cell into the next. */
const BOUNDARY = "\uFFFF";

export interface NotebookSource {
  bytes: Buffer;
  /** Where a line of `bytes` lies. All count from 1. */
  locate: (line: number) => { cell: number; line: number; source: string };
  /** The notebook's file, given an edited `bytes`. */
  save: (edited: Buffer) => Buffer;
}

const stringsOf = (node: Node) => (node.type === "array" ? (node.children ?? []) : [node]);
const sourceOf = (node: Node) =>
  stringsOf(node)
    .map(({ value }) => String(value))
    .join("");

/** The JSON for a new source, laid out as `node` is. Lines that stay keep their escapes. */
function jsonLike(json: string, node: Node, source: string): string {
  const [first, second] = stringsOf(node);
  const last = stringsOf(node).at(-1);
  if (node.type !== "array" || !first || !last) return JSON.stringify(source);
  if (source === "") return "[]";
  const endOf = ({ offset, length }: Node) => offset + length;
  const written = new Map(
    stringsOf(node).map((line) => [line.value, json.slice(line.offset, endOf(line))]),
  );
  const opening = json.slice(node.offset, first.offset);
  const comma = second ? json.slice(endOf(first), second.offset) : `,${opening.slice(1)}`;
  const lines = source.split(/(?<=\n)/).map((line) => written.get(line) ?? JSON.stringify(line));
  return opening + lines.join(comma) + json.slice(endOf(last), endOf(node));
}

/** Undefined for a file that is no valid notebook. */
export async function notebookSourceOf(bytes: Buffer): Promise<NotebookSource | undefined> {
  const { findNodeAtLocation, parseTree } = await import("jsonc-parser");
  const json = decodeText(bytes);
  const errors: Parameters<typeof parseTree>[1] = [];
  const root = parseTree(json, errors);
  const cells = root && findNodeAtLocation(root, ["cells"])?.children;
  if (!cells || errors.length > 0 || isLossy(bytes)) return undefined;
  const nodes = cells.map((cell) => findNodeAtLocation(cell, ["source"]));
  const sources = nodes.map((node) => (node ? sourceOf(node) : ""));
  return {
    bytes: Buffer.from(sources.join(`\n${BOUNDARY}\n`)),

    locate(lineOfAll) {
      let line = lineOfAll;
      for (const [index, source] of sources.entries()) {
        const span = source.split("\n").length + 1;
        if (line <= span) return { cell: index + 1, line, source };
        line -= span;
      }
      return { cell: 1, line: 1, source: "" };
    },

    save(edited) {
      const parts = edited.toString().split(new RegExp(`\n?${BOUNDARY}\n?`));
      if (parts.length !== sources.length)
        throw new ToolError("A cell with U+FFFF cannot be edited. Change it with a script.");
      const text = nodes.reduceRight((result, node, index) => {
        const source = parts[index] ?? "";
        if (!node || source === sources[index]?.toWellFormed()) return result;
        const rest = result.slice(node.offset + node.length);
        return result.slice(0, node.offset) + jsonLike(json, node, source) + rest;
      }, json);
      return encodeLike(bytes, text);
    },
  };
}
