import { type Fact, withoutLines } from "#protocol";
import { texts } from "#protocol/messages/tui/extensions";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { span, wrap } from "../text/styled.ts";

async function browse({ app, client, session: { state } }: Context): Promise<void> {
  await pick<Fact>(app, {
    title: texts.memoryTitle(),
    items: async () => (await client.request("memory/list", { cwd: state.cwd })).facts,
    row: ({ id, text, scope, learned }) => ({
      id,
      label: text,
      detail: learned ? texts.learned() : "",
      group: scope === "user" ? texts.forUser() : texts.forProject(),
    }),
    preview: ({ text }, width) => wrap([span(text)], width),
    pickLabel: keyHints.done(),
    actions: [
      {
        key: "ctrl+x",
        label: keyHints.forget(),
        run: ({ id }) => client.request("memory/forget", { cwd: state.cwd, id }),
      },
    ],
    empty: texts.noFacts(),
  });
}

export const memory: Extension = {
  commands: { memory: browse },
  eventCards: {
    "context.noted": ({ source, text, forModel }, layout) =>
      source === "memory"
        ? [...layout.notice(texts.recalled()), ...layout.output(withoutLines(text, forModel))]
        : [],
  },
};
