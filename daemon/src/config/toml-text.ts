// Turns changed values back into the user's own TOML text.
import { isDeepStrictEqual } from "node:util";
import { diffLines } from "diff";
import { parse, stringify } from "smol-toml";
import { OrcaError } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import { type Table, isTable } from "./toml.ts";

/** A copy as plain data, without the undefined values that TOML cannot hold. */
export const plain = (table: Table) => JSON.parse(JSON.stringify(table)) as Table;

const isTableList = (value: unknown): value is Table[] =>
  Array.isArray(value) && value.length > 0 && value.every(isTable);

/** A leftover `rules = []` would make a later hand-written `[[permissions.rules]]` a syntax error. */
function dropEmptied(before: Table, wanted: Table): void {
  for (const [key, value] of Object.entries(wanted)) {
    const old = before[key];
    if (isTable(old) && isTable(value) && Object.keys(old).length > 0) {
      dropEmptied(old, value);
      if (Object.keys(value).length === 0) delete wanted[key];
    } else if (isTableList(old) && Array.isArray(value) && value.length === 0) {
      delete wanted[key];
    }
  }
}

/**
 * Moves out of `wanted` what can be written as `[table]` and `[[list]]` sections at the file's end:
 * what is new and, with `wholeLists`, all of each list that changed.
 */
function takeSections(before: Table, wanted: Table, wholeLists: boolean): Table {
  const sections: Table = {};
  for (const [key, value] of Object.entries(wanted)) {
    const old = before[key];
    const isWritten = old === undefined || (wholeLists && !isDeepStrictEqual(old, value));
    if (isTableList(value) ? isWritten : isTable(value) && old === undefined) {
      sections[key] = value;
      delete wanted[key];
    } else if (isTable(old) && isTable(value)) {
      const inner = takeSections(old, value, wholeLists);
      if (Object.keys(inner).length > 0) sections[key] = inner;
    } else if (isTableList(old) && isTableList(value) && value.length > old.length) {
      sections[key] = value.splice(old.length);
    }
  }
  return sections;
}

/** toml-patch takes the comment above a key away with it, though that may be the file's heading. */
const withCommentsOf = (old: string, patched: string): string =>
  diffLines(old, patched)
    .map(({ removed, value }) => (removed ? (value.match(/^#.*\r?\n/gm) ?? []).join("") : value))
    .join("");

/** `text`, changed as little as it takes to hold `values`. */
export async function rewriteToml(text: string, values: Table): Promise<string> {
  const { patch } = await import("@decimalturn/toml-patch");
  const before = plain(parse(text));
  const wanted = plain(values);
  dropEmptied(before, wanted);
  const patchTo = (target: Table) =>
    isDeepStrictEqual(target, before) ? text : withCommentsOf(text, patch(text, target));
  const withSections = (wholeLists: boolean) => {
    const rest = plain(wanted);
    const sections = stringify(takeSections(before, rest, wholeLists)).trim();
    if (!sections) return patchTo(rest);
    const head = patchTo(rest).trimEnd();
    const tail = `${head && "\n\n"}${sections}\n`;
    return head + (text.includes("\r\n") ? tail.replaceAll("\n", "\r\n") : tail);
  };
  // A section cannot extend what the user wrote inline, and toml-patch cannot remove a list's entry
  // that has a sub-table. So each result is read back, and the first right one is taken.
  const attempts = [() => withSections(false), () => patchTo(wanted), () => withSections(true)];
  for (const attempt of attempts) {
    try {
      const result = attempt();
      if (isDeepStrictEqual(plain(parse(result)), wanted)) return result;
    } catch {
      continue;
    }
  }
  throw new OrcaError(configMessages.layoutNotKept());
}
