// The URLs that a setting holds, in the formats of package managers' files and answers.

/** In a list, or behind a prefix such as Cargo's `sparse+`. */
export const urlsIn = (...values: unknown[]): string[] =>
  values.flatMap((value) =>
    typeof value === "string"
      ? (value.match(/(?:https?|git):\/\/(?:\[[\da-f:]+\])?[^\s"'<>,|\\)\]}]*/gi) ?? [])
      : [],
  );

const SETTING = /^["']?([^\s"'=]+?)["']?(?:\s*=|:?\s|:(?=http|$))(.*)/;

/**
 * The values of the matching keys in a format of lines: INI, YAML, `.yarnrc` or indented JSON.
 * A value takes in the lines that are indented under it, or listed.
 */
export function urlsUnder(key: RegExp, text: string): string[] {
  let open: number | undefined;
  return text.split(/\r\n?|\n/).flatMap((whole) => {
    const line = whole.replace(/(^|\s)[#;].*/, "").trim();
    if (!line) return [];
    const indent = whole.search(/\S/);
    if (open !== undefined && (indent > open || line.startsWith("- "))) return urlsIn(line);
    const [, name = "", value] = SETTING.exec(line) ?? [];
    open = key.test(name) ? indent : undefined;
    return open === undefined ? [] : urlsIn(value);
  });
}

/** The values at a dotted path in parsed data. `*` stands for any key or index. */
export const valuesAt = (path: string, data: unknown): unknown[] =>
  path
    .split(".")
    .reduce<unknown[]>(
      (values, key) =>
        values.flatMap((value) =>
          Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([name, inner]) =>
            key === "*" || key === name ? [inner] : [],
          ),
        ),
      [data],
    );

export const urlsAt = (paths: string[], data: unknown): string[] =>
  urlsIn(...paths.flatMap((path) => valuesAt(path, data)));

export const parseToml = async (text: string): Promise<unknown> =>
  (await import("smol-toml")).parse(text);

/** What stands inside each XML element of this name, outside comments. */
export const elementsIn = (xml: string, name: string): string[] =>
  [
    ...xml
      .replaceAll(/<!--[^]*?-->/g, "")
      .matchAll(new RegExp(`<${name}(?:\\s[^>]*)?>([^]*?)</${name}>`, "g")),
  ].map(([, inner = ""]) => inner);
