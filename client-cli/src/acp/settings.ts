// A session's mode, model and effort as an editor's menus.
import type { SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";
import { ErrorCode, type Mode, OrcaError, type Settings } from "#protocol";

const modes: { id: Mode; name: string; description: string }[] = [
  { id: "suggest", name: "Suggest", description: "Asks before edits and commands" },
  { id: "auto-edit", name: "Auto-edit", description: "Works in the sandbox; risky commands ask" },
  { id: "full-auto", name: "Full Access", description: "No sandbox, and nothing asks" },
  { id: "plan", name: "Plan", description: "Only reads, and ends with a plan" },
];

export interface Choices {
  modes: SessionModeState;
  configOptions: SessionConfigOption[];
}

const named = (values: Iterable<string>) => [...values].map((value) => ({ value, name: value }));

export const choicesOf = ({ mode, model, effort }: Settings, models: string[]): Choices => ({
  modes: { currentModeId: mode, availableModes: modes },
  configOptions: [
    {
      type: "select",
      id: "mode",
      name: "Mode",
      category: "mode",
      currentValue: mode,
      options: modes.map(({ id, ...labels }) => ({ value: id, ...labels })),
    },
    {
      type: "select",
      id: "model",
      name: "Model",
      category: "model",
      currentValue: model,
      options: named(new Set([...models, model])),
    },
    {
      type: "select",
      id: "effort",
      name: "Effort",
      category: "thought_level",
      currentValue: effort,
      options: named(["low", "high", "max"]),
    },
  ],
});

/** The daemon checks the value. */
export function settingOf(id: string, value: unknown): Partial<Settings> {
  if (["mode", "model", "effort"].includes(id)) return { [id]: value };
  throw new OrcaError(`There is no option "${id}".`, ErrorCode.invalidParams);
}
