// Rewrites Markdown so that a viewer shows all of it and obeys none of it: no HTML, no images, and
// links only to pages. Viewers differ on odd input, so whatever could be live is written out afresh
// in a form on which they agree.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { inert } from "./terminal-text.ts";
import { fenced } from "./wording.ts";

/** Without these, no viewer finds a tag, a link, an image or a fence. */
const MAY_BE_LIVE = /[<[]|```|~~~/;
/** Some texts take the parser quadratic time. */
const MAX_PARSED_LENGTH = 200_000;
/** The web, mail, or a path: one with no scheme, not even in entities. */
const PAGE = /^(https?:|mailto:|[^:&\\]*([/?#]|$))/i;
/** Viewers draw this one, and its pictures may come from anywhere. */
const DRAWN = /^mermaid/i;

/** `<` becomes an entity, because a bare URL before it would swallow a backslash. */
const escaped = (text: string) =>
  text
    .replaceAll(/\\(?![\w\s])|`|~(?=~)|(?<=!)\[|(?<=\])[(:]/g, "\\$&")
    .replaceAll(/<(?![\s\d=])/g, "&lt;");

/** One line that is not Markdown, such as a path, so that it shows as it is. */
export const literal = (text: string): string =>
  text
    .replaceAll(/[\\`*~[\]]|&(?=#?\w+;)|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, "\\$&")
    .replaceAll("<", "&lt;");

const percentEncoded = (character: string) =>
  [...new TextEncoder().encode(character)]
    .map((byte) => `%${byte.toString(16).padStart(2, "0").toUpperCase()}`)
    .join("");

function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [ticks, pad] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return ticks + pad + text + pad + ticks;
}

function link({ raw, href, tokens }: Tokens.Link): string {
  const isBare = !/^[[<]/.test(raw);
  if (isBare || !PAGE.test(href)) return escaped(raw);
  const target = href.replaceAll(/[\s<>()`\\"]/g, percentEncoded);
  return raw.startsWith("<") ? `<${target}>` : `[${inline(tokens)}](${target})`;
}

function span(token: MarkedToken): string {
  switch (token.type) {
    case "codespan":
      return codeSpan(token.text);
    case "link":
      return link(token);
    case "em":
    case "strong":
    case "del": {
      const mark = token.raw.slice(
        0,
        token.type === "strong" || token.raw.startsWith("~~") ? 2 : 1,
      );
      return mark + inline(token.tokens) + mark;
    }
    case "escape":
      return token.text === "<" ? "&lt;" : token.raw;
    case "br":
      return token.raw;
    case "checkbox":
      return "";
    default:
      return escaped(token.raw);
  }
}

const inline = (tokens: Token[]): string => (tokens as MarkedToken[]).map(span).join("");

function table({ header, align, rows }: Tokens.Table): string {
  const rules = { left: ":--", center: ":-:", right: "--:", none: "---" };
  const cellsOf = (row: Tokens.TableCell[]) =>
    row.map(({ tokens }) => inline(tokens).replaceAll("|", "\\|"));
  return [cellsOf(header), align.map((side) => rules[side ?? "none"]), ...rows.map(cellsOf)]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

function listItem({ raw, task, checked, tokens }: Tokens.ListItem): string {
  const marker = `${/\d+[.)]|\S/.exec(raw)?.[0]} `;
  const box = task ? `[${checked ? "x" : " "}] ` : "";
  const body = blocks(tokens).trim();
  return marker + box + body.replaceAll(/\n(?=.)/g, `\n${" ".repeat(marker.length)}`);
}

function rewritten(token: MarkedToken): string {
  switch (token.type) {
    case "code": {
      const language = /^[\w+#-]*/.exec(token.lang ?? "")?.[0] ?? "";
      return fenced(token.text, DRAWN.test(language) ? "" : language);
    }
    case "html":
      return fenced(token.raw, "html");
    case "heading":
      return `${"#".repeat(token.depth)} ${inline(token.tokens).replaceAll("\n", " ")}`;
    case "blockquote":
      return `> ${blocks(token.tokens).trimEnd().replaceAll("\n", "\n> ")}`;
    case "list":
      return token.items.map(listItem).join(token.loose ? "\n\n" : "\n");
    case "table":
      return table(token);
    case "paragraph":
    case "text":
      return inline(token.tokens ?? [token]).trimEnd();
    default:
      return span(token).trimEnd();
  }
}

const blocks = (tokens: Token[]): string =>
  (tokens as MarkedToken[])
    .map((token) =>
      MAY_BE_LIVE.test(token.raw)
        ? rewritten(token) + token.raw.slice(token.raw.trimEnd().length).replaceAll(/[^\n]/g, "")
        : token.raw,
    )
    .join("");

function isLive(token: Token): boolean {
  if (["html", "image", "def"].includes(token.type)) return true;
  const known = token as MarkedToken;
  if (known.type === "link" && !PAGE.test(known.href) && /^[[<]/.test(known.raw)) return true;
  if (known.type === "list") return known.items.some(isLive);
  const parents = known.type === "table" ? [known.header, ...known.rows].flat() : [known];
  return parents.some((parent) => "tokens" in parent && parent.tokens?.some(isLive));
}

/** Undefined if the result is still live, or has a fence that would run on into what follows. */
function rewrite(text: string): string | undefined {
  try {
    const result = blocks(Lexer.lex(text));
    const tokens = Lexer.lex(`${result}\n\n---`);
    return tokens.at(-1)?.type === "hr" && !tokens.some(isLive) ? result : undefined;
  } catch {
    return undefined; // It nests deeper than the parser can go.
  }
}

/** A text that cannot be rewritten is shown as code. */
export function inertMarkdown(markdown: string): string {
  const text = inert(markdown);
  if (!MAY_BE_LIVE.test(text)) return text;
  return (text.length <= MAX_PARSED_LENGTH ? rewrite(text) : undefined) ?? fenced(text);
}
