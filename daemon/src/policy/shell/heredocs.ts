// The grammar cannot parse much after a here-document's delimiter, as in `python - <<EOF 2>&1 | tail`.
// A here-string says the same in a form that it can.

const heredoc = /(?<!<)<<(-?) *(['"]?)(\w+)\2(?=[\s;&|])([^\n]*)\n/g;
/** It leaves no quote or bracket open, so the body starts on the next line. */
const closedLine = /^([^'"`\\(#{[]|'[^']*'|"[^"`\\({[]*")*$/;

export const hasSubstitution = (text: string): boolean =>
  /`|\$\(/.test(text.replaceAll(/\\./gs, ""));

const MAX_HEREDOCS = 32;

/** The caller must check that a redirect starts at each offset, since `<<` may have been in quotes. */
export function withHereStrings(source: string): { text: string; offsets: number[] } {
  let text = source;
  const offsets = [];
  heredoc.lastIndex = 0;
  for (let match; offsets.length < MAX_HEREDOCS && (match = heredoc.exec(text));) {
    const [, dash, quote, delimiter, rest = ""] = match;
    const after = text.slice(heredoc.lastIndex);
    const end = new RegExp(`(?<![^\n])${dash ? "\t*" : ""}${delimiter}(\n|$)`).exec(after);
    const body = after.slice(0, end?.index);
    const expands = !quote && (hasSubstitution(body) || /\$[{[]|\\\n/.test(body));
    if (!end || expands || !closedLine.test(rest)) break;
    const head = `${text.slice(0, match.index)}<<< '${body.replaceAll("'", `'"'"'`)}'`;
    text = `${head}${rest}\n${after.slice(end.index + end[0].length)}`;
    offsets.push(match.index);
    heredoc.lastIndex = head.length;
  }
  return { text, offsets };
}
