import type { Completer } from "../composer/menu.ts";
import type { Context } from "./extension.ts";

/** What the composer's menu offers: the slash commands, and the extensions' completions. */
export function completerFor(context: Context): Completer {
  const { commands, extensions } = context.app;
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
    async mentions(word) {
      const sources = extensions
        .flatMap(({ completions = [] }) => completions)
        .filter(({ trigger }) => word.startsWith(trigger));
      const asked = await Promise.allSettled(
        sources.map(async (source) => source.complete(context, word.slice(1))),
      );
      return asked.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
    },
  };
}
