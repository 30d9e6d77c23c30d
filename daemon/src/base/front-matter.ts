import { OrcaError, messageOf } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";

const isUnclosed = (value: string) => /^(\[[^\]]*|\{[^}]*|"[^"]*|'[^']*)$/.test(value);

/**
 * Other agents accept `description: Use when: ...` and `argument-hint: [a] [b]`, which YAML does not,
 * and many files rely on that. So a value that is not YAML is taken as the text that it is.
 */
function fieldsIn(entry: string, parse: (yaml: string) => unknown): unknown {
  const [, key, rest = ""] = /^([\w-]+):(\s.*)/s.exec(entry) ?? [];
  const value = rest.replaceAll(/\s+/g, " ").trim();
  // YAML would cut "Fixes issue #12" short.
  if (key === "description" && /^[^"'>|]/.test(value)) return { description: value };
  try {
    return parse(entry) ?? {};
  } catch (error) {
    if (key && !isUnclosed(value)) return { [key]: value };
    const cause = messageOf(error).replace(/ at line \d.*/s, "");
    throw new OrcaError(
      key ? fileMessages.badYamlAt({ key, cause }) : fileMessages.badYaml({ cause }),
    );
  }
}

const folded = (key: string) => key.toLowerCase().replaceAll(/[-_]/g, "");

/**
 * Splits a Markdown file into its YAML front matter, if it has any, and its body. `keys` are found in
 * any case and with any dashes: other keys are ignored, so a limit spelt otherwise would not hold.
 */
export async function splitFrontMatter(
  text: string,
  keys: string[],
): Promise<{ fields: Record<string, unknown>; body: string }> {
  const source = text.replaceAll(/\r\n?/g, "\n").trim();
  if (!/^---[ \t]*\n/.test(source)) return { fields: {}, body: source };
  const [, head, body = ""] = /^---[ \t]*\n(.*?)^---[ \t]*$(.*)/ms.exec(source) ?? [];
  if (head === undefined) throw new OrcaError(fileMessages.frontMatterUnclosed());
  const { parse } = await import("yaml");
  const fields: Record<string, unknown> = {};
  // Text that was copied from a page may have a no-break space after a key.
  const entries = head
    .replaceAll(/^([\w-]+:)\u00A0/gm, "$1 ")
    .replaceAll(/^#.*\n/gm, "")
    .replaceAll(
      /^[\w-]+(?=:)/gm,
      (given) => keys.find((key) => folded(key) === folded(given)) ?? given,
    );
  for (const entry of entries.split(/\n(?=[\w-]+:\s)/)) {
    const found = fieldsIn(entry, (yaml) => parse(yaml, { logLevel: "error" }));
    if (typeof found !== "object" || Array.isArray(found))
      throw new OrcaError(fileMessages.frontMatterNotKeys());
    Object.assign(fields, found);
  }
  return { fields, body: body.trim() };
}
