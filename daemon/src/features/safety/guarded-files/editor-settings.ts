// Which of VS Code's settings may change, whoever changed them.
import { isUtf8 } from "node:buffer";
import { sep } from "node:path";
import type { Node } from "jsonc-parser";
import type { Entry } from "../../../policy/guarded/reader.ts";
import type { Change } from "./history.ts";

/** How text looks and which files are listed. None of these names a program or a file to load. */
const harmlessKey =
  /^((editor|diffEditor|files|explorer|breadcrumbs|outline)\.|search\.(exclude|use\w+Files)$|workbench\.(editor\.|color|iconTheme$)|window\.(title|zoomLevel)$|cSpell\.(words|ignoreWords|language)$)/;

/** Each other setting as it is written, with the language that it holds for. */
function guardedIn(object: Node, text: string, language = ""): string[] {
  return (object.children ?? []).flatMap(({ children: [name, value] = [], offset, length }) => {
    const key = String(name?.value);
    if (!language && key.startsWith("[") && value?.type === "object")
      return guardedIn(value, text, key);
    return harmlessKey.test(key) ? [] : language + text.slice(offset, offset + length);
  });
}

/** Nothing for a file that the editor might read another way. */
async function guardedSettingsOf(entry: Entry | undefined): Promise<string | undefined> {
  if (entry && (entry.kind !== "file" || !isUtf8(entry.bytes))) return undefined;
  const { parseTree } = await import("jsonc-parser");
  const text = new TextDecoder().decode(entry?.bytes).replaceAll("\r\n", "\n").trim() || "{}";
  const errors: never[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  return root?.type === "object" && errors.length === 0
    ? JSON.stringify(guardedIn(root, text))
    : undefined;
}

export async function isHarmlessEditorChange({ path, before, after }: Change): Promise<boolean> {
  if (!after || !path.endsWith(`${sep}.vscode${sep}settings.json`)) return false;
  if (after.mode & ~(before?.mode ?? 0) & 0o111) return false;
  const now = await guardedSettingsOf(after);
  return now !== undefined && now === (await guardedSettingsOf(before));
}
