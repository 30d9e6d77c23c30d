import type { Result } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import type { Phrase } from "../../../base/phrases.ts";
import type { Worded } from "../../../base/wordings.ts";
import { defaults } from "../../../config/defaults.ts";
import { ConfigFile } from "../../../config/schema.ts";

type Key = keyof typeof defaults;

const labels: Record<Key, () => Phrase> = {
  theme: configMessages.labelTheme,
  vim_mode: configMessages.labelVimMode,
  terminal_notifications: configMessages.labelNotifications,
  mode: configMessages.labelMode,
  reasoning_effort: configMessages.labelEffort,
  auto_memory: configMessages.labelAutoMemory,
};

export const settingsForm = (): Worded<Result<"config/schema">> => ({
  schema: { ...ConfigFile },
  common: (Object.keys(defaults) as Key[]).map((key) => ({
    key,
    label: labels[key](),
    values: (ConfigFile.properties[key] as { enum?: string[] }).enum ?? [false, true],
    default: defaults[key],
  })),
});
