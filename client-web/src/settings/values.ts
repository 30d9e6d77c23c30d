// Between a value of config.toml and the text in its control. An empty text is no value.
import { OrcaError, type SettingField, isObject } from "#protocol/core";
import { texts } from "#protocol/messages/app/settings";

export const valueAt = (table: unknown, key: string): unknown =>
  key.split(".").reduce((outer, part) => (isObject(outer) ? outer[part] : undefined), table);

export function textOf(value: unknown): string {
  if (value === undefined) return "";
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textOf).join("\n");
  if (!isObject(value)) return JSON.stringify(value);
  return Object.entries(value)
    .map(([name, inner]) => `${name}=${textOf(inner)}`)
    .join("\n");
}

/** On one line, for reading. */
export function shownValue(value: unknown): string {
  if (typeof value === "boolean") return value ? texts.on() : texts.off();
  return textOf(value).replaceAll("\n", ", ");
}

/** What is no number is left as text, for the daemon to refuse. */
export function valueOf({ kind, label, values }: SettingField, typed: string): unknown {
  const text = typed.trim();
  if (!text) return undefined;
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  if (kind === "flag") return text === "true";
  if (kind === "choice") return values?.find((value) => String(value) === text);
  if (kind === "number") return Number.isFinite(Number(text)) ? Number(text) : text;
  if (kind === "list") return lines;
  if (kind !== "map") return text;
  const pairs = lines.map((line) => {
    const [, name, value] = /^([^\s:=]+)\s*[:=]\s*(.*)$/.exec(line) ?? [];
    if (!name) throw new OrcaError(texts.badPair({ label }));
    return [name, value];
  });
  return Object.fromEntries(pairs);
}

/** The table that a form's texts stand for. */
export function entryOf(fields: SettingField[], typed: Record<string, string>) {
  const entry: Record<string, unknown> = {};
  for (const field of fields) {
    const value = valueOf(field, typed[field.key] ?? "");
    if (value === undefined && field.required) throw new OrcaError(texts.needed(field));
    if (value === undefined) continue;
    if (field.kind === "number" && typeof value !== "number")
      throw new OrcaError(texts.notNumber(field));
    const parts = field.key.split(".");
    const last = parts.pop() ?? "";
    parts.reduce((table, part) => (table[part] ??= {}) as typeof entry, entry)[last] = value;
  }
  return entry;
}
