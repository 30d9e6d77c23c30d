import { changeModel, effortChoices, effortNamed } from "#protocol/actions/model-choice";
import { texts } from "#protocol/messages/app/composer";
import { conversationTexts } from "#protocol/messages/common/conversation";
import type { Feature } from "../app/index.ts";
import { searchHistory } from "./history.ts";
import { resendAll } from "./outbox.ts";
import { Queue, focusQueue } from "./queue.tsx";
import { pickModel } from "./settings.tsx";
import { UnsentPrompts } from "./unsent.tsx";

const Waiting = () => (
  <>
    <Queue />
    <UnsentPrompts />
  </>
);

export const composer: Feature = {
  slots: { dock: Waiting },
  onStart: resendAll,
  actions: ({ context }) =>
    context
      ? [
          {
            label: texts.focus(),
            icon: "comment",
            shortcut: "mod+i",
            run: () => context.session.focusComposer(),
          },
        ]
      : [],
  commands: {
    queue: focusQueue,
    history: searchHistory,
    model(context, argument) {
      const [model, effort] = argument.split(/\s+/);
      return model
        ? changeModel(context, { model, effort: effort ? effortNamed(effort) : undefined })
        : pickModel(context);
    },
    async effort(context, name) {
      const { app, session } = context;
      const question = {
        title: conversationTexts.effort(),
        choices: effortChoices(),
        initial: session.state.settings.effort,
      };
      await changeModel(context, { effort: name ? effortNamed(name) : await app.choose(question) });
    },
  },
};
