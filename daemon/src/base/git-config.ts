// Reads the text of a git config file as git does, with no process spawned.

export interface Setting {
  /** In lower case, like `name`. */
  section: string;
  subsection?: string;
  name: string;
  /** Absent for a bare name, which means true. */
  value?: string;
  /** Where it stands in the text, with its indent and its line's end. */
  span: [number, number];
  /** Where its section's header stands. */
  header: [number, number];
}

const MAX_LENGTH = 4 * 2 ** 20;
const BLANK_LINE = /[ \t]*(?:[#;][^\n]*)?(?:\r?\n|$)/y;
const HEADER = /[ \t]*\[([a-z\d.-]+)(?:[ \t]+"((?:[^"\\\n]|\\[^\n])*)")?\](?:[ \t]*\r?\n)?/iy;
const NAME = /[ \t]*([a-z][a-z\d-]*)[ \t]*(?:(=)|\r?\n|$)/iy;
/** A continued line, an escape, a quote, a line's end, or any other character. */
const TOKEN = /\\\r?\n|\\[^]?|\r?\n|[^]/y;
const escapes: Record<string, string> = { n: "\n", t: "\t", b: "\b", "\\": "\\", '"': '"' };

function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function valueAt(text: string, start: number): { value: string; end: number } | undefined {
  let [value, spaces, end, isQuoted, isComment] = ["", "", start, false, false];
  while (end < text.length) {
    const token: string = isComment ? text.charAt(end) : (matchAt(TOKEN, text, end)?.[0] ?? "");
    end += token.length;
    if (token === "\n" || token === "\r\n") break;
    if (isComment) continue;
    if (token.endsWith("\n")) [value, spaces] = [value + spaces, ""];
    else if (!isQuoted && "#;".includes(token)) isComment = true;
    else if (!isQuoted && " \t\r".includes(token)) spaces += value ? token : "";
    else {
      const meant = token.startsWith("\\") ? escapes[token.charAt(1)] : token === '"' ? "" : token;
      if (meant === undefined) return undefined;
      if (token === '"') isQuoted = !isQuoted;
      value += spaces + meant;
      spaces = "";
    }
  }
  return isQuoted ? undefined : { value, end };
}

/** The settings in order. Undefined for a text that git would refuse, or might read otherwise. */
export function parseGitConfig(text: string): Setting[] | undefined {
  if (text.length > MAX_LENGTH || text.includes("\0")) return undefined;
  const settings: Setting[] = [];
  let current: Pick<Setting, "section" | "subsection" | "header"> | undefined;
  for (let at = text.startsWith("\uFEFF") ? 1 : 0; at < text.length;) {
    const blank = matchAt(BLANK_LINE, text, at);
    if (blank) {
      at += blank[0].length;
      continue;
    }
    const header = matchAt(HEADER, text, at);
    if (header) {
      const [section = "", ...dotted] = (header[1] ?? "").toLowerCase().split(".");
      const parts = dotted.concat(header[2]?.replaceAll(/\\([^])/g, "$1") ?? []);
      const subsection = parts.length > 0 ? parts.join(".") : undefined;
      current = { section, subsection, header: [at, (at += header[0].length)] };
      continue;
    }
    const named = matchAt(NAME, text, at);
    if (!named || !current) return undefined;
    const afterName = at + named[0].length;
    const rest = named[2] ? valueAt(text, afterName) : { value: undefined, end: afterName };
    if (!rest) return undefined;
    const name = (named[1] ?? "").toLowerCase();
    settings.push({ ...current, name, value: rest.value, span: [at, (at = rest.end)] });
  }
  return settings;
}

/** As in `remote.*.url`: the key, whatever its subsection. */
export const kindOfKey = ({ section, subsection, name }: Setting): string =>
  subsection === undefined ? `${section}.${name}` : `${section}.*.${name}`;

/** A setting as lines that can end any config file. */
export function settingText({ section, subsection, name, value }: Setting): string {
  const header = subsection === undefined ? section : `${section} ${gitQuoted(subsection)}`;
  return `[${header}]\n\t${name}${value === undefined ? "" : ` = ${gitQuoted(value)}`}\n`;
}

/** As git quotes a config value or a path. */
export const gitQuoted = (text: string): string =>
  `"${text.replaceAll(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
