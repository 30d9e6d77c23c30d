// The worker thread that turns a download into text. A hostile page can keep a parser busy for minutes.
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import Turndown from "turndown";
import { fenced } from "#protocol/text/wording";
import { serveJobs } from "../../../base/worker.ts";

interface Document {
  url: string;
  contentType: string;
  bytes: Uint8Array;
}

/** The parts of turndown's DOM nodes that are used here. */
interface Element {
  nodeName: string;
  textContent: string;
  isBlock: boolean;
  parentNode: Element | null;
  nextSibling: Element | null;
  childNodes: ArrayLike<Element>;
  getAttribute(name: string): string | null;
}

const unread = /^(script|style|noscript|template|svg|canvas|iframe|nav|button|select)$/i;
const charsetIn = (text: string) => /charset\s*=\s*["']?([\w.:-]+)/i.exec(text)?.[1];

/** Highlighters end a line with `<br>`, or give each its own `<div>`. */
function codeOf(node: Element): string {
  if (node.nodeName === "#text") return node.textContent;
  if (node.nodeName === "BR") return "\n";
  if (unread.test(node.nodeName)) return "";
  const text = Array.from(node.childNodes, codeOf).join("");
  const isLine = node.nodeName === "DIV" && !text.endsWith("\n");
  const breaksAnyway = node.nextSibling?.textContent.startsWith("\n");
  return isLine && !breaksAnyway ? `${text}\n` : text;
}

const codeBlock = (code: string) => `\n\n${fenced(code)}\n\n`;

/** A button in a heading, as in a list of questions that unfold, is the heading's text. */
const isUnread = (node: Element) =>
  node.getAttribute("hidden") === "" ||
  (unread.test(node.nodeName) &&
    !(node.nodeName === "BUTTON" && /^H\d$/.test(node.parentNode?.nodeName ?? "")));

function toMarkdown(html: string, url: string): string {
  const declared = /<base\s[^<>]*href=["']?([^"'\s>]+)/i.exec(html)?.[1] ?? url;
  const base = URL.canParse(declared, url) ? new URL(declared, url).href : url;
  const converter = new Turndown({
    headingStyle: "atx",
    bulletListMarker: "-",
    blankReplacement(_, node) {
      const { nodeName, isBlock } = node as unknown as Element;
      // An empty cell must keep its column.
      return /^T[DH]$/.test(nodeName) ? " |" : isBlock ? "\n\n" : "";
    },
  });
  const rule = (test: (node: Element) => boolean, show: (text: string, node: Element) => string) =>
    converter.addRule("", {
      filter: (node) => test(node as unknown as Element),
      replacement: (text, node) => show(text, node as unknown as Element),
    });
  const named =
    (...names: string[]) =>
    (node: Element) =>
      names.includes(node.nodeName);
  const oneLine = (text: string) => text.trim().replaceAll(/\s+/g, " ");

  // The text is read and never rendered, and a backslash in `snake\_case` would be copied into code.
  converter.escape = (text) => text;
  rule(named("TITLE"), (text) => `Title: ${text}\n\n`);
  rule(named("PRE"), (_, node) => codeBlock(codeOf(node)));
  rule(named("IMG"), (_, node) => node.getAttribute("alt") ?? "");
  rule(named("THEAD", "TBODY", "TFOOT"), (text) => text);
  rule(named("TR"), (text) => `|${text}\n`);
  rule(named("TD", "TH"), (text) => ` ${text.includes("```") ? text : oneLine(text)} |`);
  rule(named("A"), (text, node) => {
    const href = node.getAttribute("href") ?? "#";
    const leads = !/^(#|javascript:|data:)/i.test(href) && URL.canParse(href, base);
    return leads && text.trim() ? `[${oneLine(text)}](${new URL(href, base).href})` : text;
  });
  rule(isUnread, () => "");
  return converter.turndown(html);
}

function textOf({ url, contentType, bytes }: Document): string {
  const head = Buffer.from(bytes.subarray(0, 1024)).toString("latin1");
  const isHtml = contentType ? /html/i.test(contentType) : /<(!doctype )?html/i.test(head);
  const charset = charsetIn(contentType) ?? (isHtml ? charsetIn(head) : undefined);
  const text = legacyHookDecode(bytes, normalizeEncoding(charset ?? "") ?? "utf-8");
  return isHtml ? toMarkdown(text, url) : text;
}

const jobs = { textOf };
export type ReaderJobs = typeof jobs;

export const main = serveJobs(jobs);
