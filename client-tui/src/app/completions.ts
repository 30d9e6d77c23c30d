import { mentionsFor } from "#protocol/actions/completions";
import type { Completer } from "../composer/menu.ts";
import type { Context } from "./extension.ts";

/** What the composer's menu offers: slash commands, files and skills. */
export function completerFor(context: Context): Completer {
  const { commands } = context.app;
  return {
    commands: (query) =>
      commands.matching(query).map(({ name, takes, description }) => ({
        text: `/${name}`,
        label: takes ? `/${name} ${takes}` : `/${name}`,
        detail: description,
      })),
    async refreshCommands() {
      const before = commands.known.length;
      return (await commands.refresh(context)).length !== before;
    },
    mentions: (word) => mentionsFor(context, word),
  };
}
