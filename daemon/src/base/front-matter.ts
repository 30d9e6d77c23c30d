import { OrcaError, messageOf } from "#protocol";

/**
 * Other agents accept `description: Use when: ...` and `argument-hint: [a] [b]`, which YAML does not,
 * and many files rely on that. Text that was copied from a page may have a no-break space after a key.
 */
const mended = (head: string) =>
  head
    .replaceAll(/^([\w-]+:)\u00A0/gm, "$1 ")
    .replaceAll(
      /^(description|argument-hint):[ \t]+([^\s"'>|].*)$(?!\n[ \t]+\S)/gm,
      (_, key: string, value: string) => `${key}: ${JSON.stringify(value.trim())}`,
    );

/** Splits a Markdown file into its YAML front matter, if it has any, and its body. */
export async function splitFrontMatter(
  text: string,
): Promise<{ fields: Record<string, unknown>; body: string }> {
  const source = text.replaceAll(/\r\n?/g, "\n").trim();
  if (!/^---[ \t]*\n/.test(source)) return { fields: {}, body: source };
  const [, head, body = ""] = /^---[ \t]*\n(.*?)^---[ \t]*$(.*)/ms.exec(source) ?? [];
  if (head === undefined) throw new OrcaError("its front matter has no closing ---");
  const { parse } = await import("yaml");
  let fields: unknown;
  try {
    fields = parse(mended(head), { logLevel: "error" }) ?? {};
  } catch (error) {
    throw new OrcaError(`its front matter is not valid YAML: ${messageOf(error).split("\n")[0]}`);
  }
  if (typeof fields !== "object" || Array.isArray(fields))
    throw new OrcaError("its front matter is not a list of keys");
  return { fields: { ...fields }, body: body.trim() };
}
