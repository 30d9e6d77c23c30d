import { OrcaError, type QueuedPrompt, send, textOfInput } from "#protocol";
import { sources } from "#protocol/messages/common/sources";
import { workStatuses } from "#protocol/messages/common/states/work";
import { texts } from "#protocol/messages/tui/composer";
import { keyHelp } from "#protocol/messages/tui/key-help";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { faint, muted, spread } from "../text/styled.ts";

const MAX_DOCKED_PROMPTS = 3;

const glimpse = ({ input }: QueuedPrompt) => textOfInput(input).trim().slice(0, 300);

const remove = ({ client, sessionId }: Context, { turnId, revision }: QueuedPrompt) =>
  client.request("queue/delete", { sessionId, turnId, revision });

/** It leaves the queue first, so that it cannot start while it is being changed. */
async function takeBack(context: Context, prompt: QueuedPrompt | undefined): Promise<void> {
  if (!prompt) throw new OrcaError(texts.nothingQueued());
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
    title: texts.queueTitle(),
    items: () => session.state.queue,
    row: (each) => ({
      id: each.turnId,
      label: glimpse(each),
      detail: each.source && sources.name({ source: each.source }),
    }),
    pickLabel: keyHints.edit(),
    actions: [
      { key: "ctrl+s", label: keyHints.sendNow(), run: steer },
      { key: "ctrl+x", label: keyHints.remove(), run: (each) => remove(context, each) },
    ],
    empty: texts.nothingQueued(),
    watch: (reload) => session.onChange(reload),
  });
  if (prompt) await takeBack(context, prompt);
}

export const queue: Extension = {
  commands: { queue: showQueue },
  keys: [
    {
      keys: ["alt+up"],
      description: keyHelp.editQueued,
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
      const place = length - shown.length + index + 1;
      const label = [
        faint(`  ${length > 1 ? texts.queuedAt({ place }) : workStatuses.queued()}  `),
        muted(glimpse(prompt)),
      ];
      return spread(
        label,
        index === shown.length - 1 ? [faint(`alt+↑ ${keyHints.edit()}`)] : [],
        width - 1,
      );
    });
  },
};
