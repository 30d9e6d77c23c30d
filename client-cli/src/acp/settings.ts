// A session's mode, model and effort as an editor's menus.
import type { SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";
import { ErrorCode, type Mode, OrcaError, type Settings } from "#protocol";
import { texts } from "#protocol/messages/cli/acp";
import { heads as fieldNames } from "#protocol/messages/common/heads";

const modes = (): { id: Mode; name: string; description: string }[] => [
  { id: "suggest", name: texts.suggest(), description: texts.suggestDescription() },
  { id: "auto-edit", name: texts.autoEdit(), description: texts.autoEditDescription() },
  { id: "full-auto", name: texts.fullAuto(), description: texts.fullAutoDescription() },
  { id: "plan", name: texts.plan(), description: texts.planDescription() },
];

export interface Choices {
  modes: SessionModeState;
  configOptions: SessionConfigOption[];
}

const named = (values: Iterable<string>) => [...values].map((value) => ({ value, name: value }));

export const choicesOf = ({ mode, model, effort }: Settings, models: string[]): Choices => ({
  modes: { currentModeId: mode, availableModes: modes() },
  configOptions: [
    {
      type: "select",
      id: "mode",
      name: fieldNames.mode(),
      category: "mode",
      currentValue: mode,
      options: modes().map(({ id, ...labels }) => ({ value: id, ...labels })),
    },
    {
      type: "select",
      id: "model",
      name: fieldNames.model(),
      category: "model",
      currentValue: model,
      options: named(new Set([...models, model])),
    },
    {
      type: "select",
      id: "effort",
      name: texts.effort(),
      category: "thought_level",
      currentValue: effort,
      options: [
        { value: "low", name: texts.lowEffort() },
        { value: "high", name: texts.highEffort() },
        { value: "max", name: texts.maxEffort() },
      ],
    },
  ],
});

/** The daemon checks the value. */
export function settingOf(id: string, value: unknown): Partial<Settings> {
  if (["mode", "model", "effort"].includes(id)) return { [id]: value };
  throw new OrcaError(texts.noOption({ id }), ErrorCode.invalidParams);
}
