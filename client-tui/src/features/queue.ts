import { OrcaError, type QueuedPrompt, send, textOfInput } from "#protocol";
import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { faint, muted, spread } from "../text/styled.ts";

const MAX_DOCKED_PROMPTS = 3;

const glimpse = ({ input }: QueuedPrompt) => textOfInput(input).trim().slice(0, 300);

const remove = ({ client, sessionId }: Context, { turnId, revision }: QueuedPrompt) =>
  client.request("queue/delete", { sessionId, turnId, revision });

/** It leaves the queue first, so that it cannot start while it is being changed. */
async function takeBack(context: Context, prompt: QueuedPrompt | undefined): Promise<void> {
  if (!prompt) throw new OrcaError("Nothing is queued.");
  await remove(context, prompt);
  context.app.composer.restoreInput(prompt.input);
}

async function showQueue(context: Context): Promise<void> {
  const { app, session } = context;
  const steer = async (prompt: QueuedPrompt) => {
    await remove(context, prompt);
    await send(context, prompt.input, "turn/steer");
  };
  const prompt = await pick(app, {
    title: "Queued prompts",
    items: () => session.state.queue,
    row: (each) => ({ id: each.turnId, label: glimpse(each), detail: each.source }),
    pickLabel: "edit",
    actions: [
      { key: "ctrl+s", label: "send now", run: steer },
      { key: "ctrl+x", label: "remove", run: (each) => remove(context, each) },
    ],
    empty: "Nothing is queued.",
    watch: (reload) => session.onChange(reload),
  });
  if (prompt) await takeBack(context, prompt);
}

export const queue: Extension = {
  commands: { queue: showQueue },
  keys: [
    {
      keys: ["alt+up"],
      description: "Edit the last queued prompt",
      run: (context) =>
        takeBack(
          context,
          context.session.state.queue.findLast(({ source }) => !source),
        ),
    },
  ],
  dock({ session }, width) {
    // A prompt passes through the queue on its way to an idle session.
    const { length } = session.state.turn ? session.state.queue : [];
    const shown = length > 0 ? session.state.queue.slice(-MAX_DOCKED_PROMPTS) : [];
    return shown.map((prompt, index) => {
      const label = [
        faint(`  queued${length > 1 ? ` ${length - shown.length + index + 1}` : ""}  `),
        muted(glimpse(prompt)),
      ];
      return spread(label, index === shown.length - 1 ? [faint("alt+↑ edit")] : [], width - 1);
    });
  },
};
