import { commandIn, send, textOfInput } from "#protocol";
import { inputOf } from "../composer/draft.ts";
import type { Context } from "./extension.ts";

/** Acts on what is in the composer. A prompt that is refused comes back to it. */
export async function submit(context: Context, method?: "turn/steer"): Promise<void> {
  const { composer, commands } = context.app;
  if (!composer.buffer.text.trim()) return;
  const draft = composer.take();
  const input = inputOf(draft);
  // Neither a paste nor a line that starts with a space is a command.
  const line = /^[!/]/.test(draft.text) ? commandIn(textOfInput(input)) : undefined;
  await commands.submit(context, {
    line,
    send: () => send(context, input, method),
    restore: () => composer.restore(draft),
  });
}
