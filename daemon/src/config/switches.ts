import type { ConfigFile } from "./schema.ts";

/** Takes a name out of the `disabled` list of a table, or puts it in. */
export function setSwitch(
  file: ConfigFile,
  table: "skills" | "plugins" | "mcp",
  name: string,
  enabled: boolean,
): void {
  const disabled = file[table]?.disabled ?? [];
  if (disabled.includes(name) !== enabled) return;
  (file[table] ??= {}).disabled = enabled
    ? disabled.filter((each) => each !== name)
    : [...disabled, name];
}
