import { OrcaError, messageOf } from "#protocol";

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
    fields = parse(head, { logLevel: "error" }) ?? {};
  } catch (error) {
    throw new OrcaError(`its front matter is not valid YAML: ${messageOf(error).split("\n")[0]}`);
  }
  if (typeof fields !== "object" || Array.isArray(fields))
    throw new OrcaError("its front matter is not a list of keys");
  return { fields: { ...fields }, body: body.trim() };
}
