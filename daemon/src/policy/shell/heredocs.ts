// The grammar cannot parse much after a here-document's delimiter, as in `python - <<EOF 2>&1 | tail`.
// A here-string says the same in a form that it can.

const heredoc = /(?<!<)<<(-?) *(?:(['"])([\w-]+)\2|(\\?)(\w[\w-]*))(?=[\s;&|])([^\n]*)\n/g;
/** Such as `${HOME}` and `${PIPESTATUS[0]}`, which run nothing. */
const plainVariable = /\$\{\w+(\[[\d@*]\])?\}/g;
/** It leaves no quote or bracket open, so the body starts on the next line. */
const closedLine =
  /^([^'"`\\(#{[$]|\$(?!')|\\.|'[^']*'|"([^"`\\$]|\\.|\$(?![({[]))*")*((?<=[^\\] )#.*)?$/;
/** The grammar takes a here-string only before these. */
const outputRedirects = /( +[12&]?>[>&]? *([\w./~$-]+|"[\w./ $-]*"|'[\w./ -]*'))+ *$/;
const MAX_REDIRECTS_LENGTH = 500;

export const hasSubstitution = (text: string): boolean =>
  /`|\$\(/.test(text.replaceAll(/\\./gs, ""));

const MAX_HEREDOCS = 32;

/** The caller must check that a redirect starts at each offset, since `<<` may have been in quotes. */
export function withHereStrings(source: string): { text: string; offsets: number[] } {
  let text = source;
  const offsets = [];
  heredoc.lastIndex = 0;
  for (let match; offsets.length < MAX_HEREDOCS && (match = heredoc.exec(text));) {
    const [, dash, quote, quoted, backslash, bare, rest = ""] = match;
    const after = text.slice(heredoc.lastIndex);
    const end = new RegExp(`(?<![^\n])${dash ? "\t*" : ""}${quoted ?? bare}(\n|$)`).exec(after);
    const body = after.slice(0, end?.index);
    const expands =
      !quote &&
      !backslash &&
      (hasSubstitution(body) || /\$[{[]|\\\n/.test(body.replaceAll(plainVariable, "x")));
    if (!end || expands || !closedLine.test(rest.replaceAll(plainVariable, "x"))) break;
    const before = text.slice(0, match.index);
    const [redirects = ""] = outputRedirects.exec(before.slice(-MAX_REDIRECTS_LENGTH)) ?? [];
    const start = redirects ? `${before.slice(0, -redirects.length)} ` : before;
    const head = `${start}<<< '${body.replaceAll("'", `'"'"'`)}'${redirects}`;
    text = `${head}${rest}\n${after.slice(end.index + end[0].length)}`;
    offsets.push(start.length);
    heredoc.lastIndex = head.length;
  }
  return { text, offsets };
}
