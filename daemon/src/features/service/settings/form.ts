import type { Result } from "#protocol";
import { defaults } from "../../../config/defaults.ts";
import { ConfigFile } from "../../../config/schema.ts";

type Key = keyof typeof defaults;

const labels: Record<Key, string> = {
  theme: "Theme",
  vim_mode: "Vim keys",
  terminal_notifications: "Notifications",
  mode: "Mode of new sessions",
  reasoning_effort: "Effort of new sessions",
  auto_memory: "Automatic memory",
};

export const settingsForm = (): Result<"config/schema"> => ({
  schema: { ...ConfigFile },
  common: (Object.keys(defaults) as Key[]).map((key) => ({
    key,
    label: labels[key],
    values: (ConfigFile.properties[key] as { enum?: string[] }).enum ?? [false, true],
    default: defaults[key],
  })),
});
