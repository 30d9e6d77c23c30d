import type { Fact } from "#protocol";
import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { span, wrap } from "../text/styled.ts";

async function browse({ app, client, session: { state } }: Context): Promise<void> {
  await pick<Fact>(app, {
    title: "Memory",
    items: async () => (await client.request("memory/list", { cwd: state.cwd })).facts,
    row: ({ id, text, scope, learned }) => ({
      id,
      label: text,
      detail: learned ? "learned" : "",
      group: scope === "user" ? "For you" : "For this project",
    }),
    preview: ({ text }, width) => wrap([span(text)], width),
    pickLabel: "done",
    actions: [
      {
        key: "ctrl+x",
        label: "forget",
        run: ({ id }) => client.request("memory/forget", { cwd: state.cwd, id }),
      },
    ],
    empty: "Nothing is remembered yet. /remember adds a fact.",
  });
}

export const memory: Extension = {
  commands: { memory: browse },
  eventCards: {
    "context.noted": ({ source, text }, layout) =>
      source === "memory"
        ? [...layout.notice("Recalled"), ...layout.output(text.slice(text.indexOf("\n") + 1))]
        : [],
  },
};
