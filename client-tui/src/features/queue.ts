import { OrcaError, type QueuedPrompt, textOfInput } from "#protocol";
import { removeQueued, steerWithQueued } from "#protocol/actions/queue";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { sources } from "#protocol/messages/common/sources";
import { workStatuses } from "#protocol/messages/common/states/work";
import { texts } from "#protocol/messages/tui/composer";
import { keyHelp } from "#protocol/messages/tui/key-help";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { faint, muted, spread } from "../text/styled.ts";

const MAX_DOCKED_PROMPTS = 3;

const excerpt = ({ input }: QueuedPrompt) => textOfInput(input).trim().slice(0, 300);

async function takeBack(context: Context, prompt: QueuedPrompt | undefined): Promise<void> {
  if (!prompt) throw new OrcaError(texts.nothingQueued());
  await removeQueued(context, prompt);
  context.app.composer.restoreInput(prompt.input);
}

async function showQueue(context: Context): Promise<void> {
  const { app, session } = context;
  const prompt = await pick(app, {
    title: conversationTexts.queued(),
    items: () => session.state.queue,
    row: (each) => ({
      id: each.turnId,
      label: excerpt(each),
      detail: each.source && sources.name({ source: each.source }),
    }),
    pickLabel: keyHints.edit(),
    actions: [
      { key: "ctrl+s", label: keyHints.sendNow(), run: (each) => steerWithQueued(context, each) },
      { key: "ctrl+x", label: keyHints.remove(), run: (each) => removeQueued(context, each) },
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
        muted(excerpt(prompt)),
      ];
      return spread(
        label,
        index === shown.length - 1 ? [faint(`alt+↑ ${keyHints.edit()}`)] : [],
        width - 1,
      );
    });
  },
};
