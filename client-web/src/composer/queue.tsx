import { removeQueued, steerWithQueued } from "#protocol/actions/queue";
import { OrcaError, type QueuedPrompt, imagesOfInput, textOfInput } from "#protocol/core";
import { texts } from "#protocol/messages/app/composer";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { useSession } from "../app/index.ts";
import { IconButton, List, ListRow } from "../ui/index.ts";
import { glimpseOf } from "./unsent.tsx";

export function focusQueue(): void {
  const button = document.querySelector<HTMLElement>(".queue button");
  if (!button) throw new OrcaError(texts.nothingQueued());
  button.focus();
}

export function Queue() {
  const context = useSession();
  const { session } = context;
  const { queue, turn } = session.state;
  // A prompt passes through the queue on its way to an idle session.
  if (!turn || queue.length === 0) return null;
  async function edit(prompt: QueuedPrompt) {
    await removeQueued(context, prompt);
    session.compose(prompt.input);
  }
  return (
    <div class="queue card small">
      <List label={conversationTexts.queued()}>
        {queue.map((prompt) => (
          <ListRow
            key={prompt.turnId}
            icon="clock"
            title={glimpseOf(textOfInput(prompt.input), imagesOfInput(prompt.input).length)}
            meta={prompt.source}
            actions={
              <>
                <IconButton
                  small
                  icon="steer"
                  label={texts.sendNow()}
                  onClick={() => steerWithQueued(context, prompt)}
                />
                <IconButton small icon="pencil" label={texts.edit()} onClick={() => edit(prompt)} />
                <IconButton
                  small
                  icon="close"
                  label={texts.remove()}
                  onClick={() => removeQueued(context, prompt)}
                />
              </>
            }
          />
        ))}
      </List>
    </div>
  );
}
