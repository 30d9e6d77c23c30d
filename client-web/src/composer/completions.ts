import { useState } from "preact/hooks";
import { type Completion, mentionsFor } from "#protocol/actions/completions";
import { needsArgument } from "#protocol/core";
import { type Context, useRequest } from "../app/index.ts";

export interface Offered extends Completion {
  /** Enter runs it at once. */
  isWhole?: boolean;
}

/** What is offered for `word`, and which of those is active. */
export function useCompletions(context: Context, word: string) {
  const { commands } = context.app;
  const isCommand = word.startsWith("/");
  const [moved, setMoved] = useState<{ word: string; index: number }>();
  const [dismissed, setDismissed] = useState<string>();
  if (dismissed !== undefined && dismissed !== word) setDismissed(undefined);

  useRequest(async () => isCommand && commands.refresh(context), [isCommand]);
  const mentions = useRequest(
    async () => (word && !isCommand ? mentionsFor(context, word) : []),
    [word],
  );
  // Those of the last word stay in sight meanwhile, so that the list does not flicker.
  const [shown, setShown] = useState<Completion[]>([]);
  if (mentions.value && mentions.value !== shown) setShown(mentions.value);

  const found: Offered[] = isCommand
    ? commands.matching(word.slice(1)).map((command) => ({
        text: `/${command.name}`,
        label: `/${command.name} ${command.takes ?? ""}`.trimEnd(),
        detail: command.description,
        isWhole: !needsArgument(command),
      }))
    : shown;
  return {
    offers: word && dismissed !== word ? found : [],
    isCurrent: isCommand || mentions.value !== undefined,
    active: moved?.word === word ? moved.index : 0,
    setActive: (index: number) => setMoved({ word, index }),
    dismiss: () => setDismissed(word),
  };
}
