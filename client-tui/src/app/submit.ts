import {
  type InputPart,
  MAX_PROMPT_BYTES,
  OrcaError,
  requireImagesFit,
  textOfInput,
  uniqueKey,
} from "#protocol";
import { inputOf } from "../composer/draft.ts";
import type { Command, Context } from "./extension.ts";

/** A path such as `/usr/bin/env` is the start of a prompt, not a command. */
const commandLine = /^\/([\w:.-]+)(?:\s+([^]*))?$/;

/** Starts a turn, which queues on a busy session, or steers the running one. */
export async function send(
  { app, client, session, sessionId }: Context,
  input: string | InputPart[],
  method: "turn/start" | "turn/steer" = "turn/start",
): Promise<void> {
  const parts = typeof input === "string" ? [{ type: "text" as const, text: input }] : input;
  if (Buffer.byteLength(textOfInput(parts)) > MAX_PROMPT_BYTES) {
    throw new OrcaError(
      `A prompt may hold ${MAX_PROMPT_BYTES / 2 ** 20} MiB. Save the text to a file and mention that.`,
    );
  }
  requireImagesFit(parts);
  session.viewport.follow();
  await client.persist(method, {
    sessionId,
    input: parts,
    idempotencyKey: uniqueKey(),
    env: app.env,
  });
}

const among = (commands: Command[], name = "") =>
  commands.find((each) => each.name === name || each.aliases?.includes(name));

async function commandNamed(context: Context, name: string): Promise<Command> {
  const command =
    among(context.app.commands.known, name) ??
    among(await context.app.commands.refresh(context), name);
  if (!command)
    throw new OrcaError(
      `There is no /${name} command. Type / to list them, or start with a space to send this as it is.`,
    );
  return command;
}

async function runCommand(context: Context, name: string, argument = ""): Promise<void> {
  const command = await commandNamed(context, name);
  if (!argument && command.takes?.startsWith("<"))
    throw new OrcaError(`Usage: /${command.name} ${command.takes}`);
  await command.run(context, argument);
}

/** Acts on what is in the composer. A prompt that is refused comes back to it. */
export async function submit(context: Context, method?: "turn/steer"): Promise<void> {
  const { composer } = context.app;
  if (!composer.buffer.text.trim()) return;
  const draft = composer.take();
  const input = inputOf(draft);
  const [, name, argument] = commandLine.exec(textOfInput(input)) ?? [];
  try {
    if (draft.text.startsWith("!"))
      await runCommand(context, "shell", textOfInput(input).slice(1).trim());
    else if (name && draft.text.startsWith("/")) await runCommand(context, name, argument);
    else await send(context, input, method);
  } catch (error) {
    // A command on its own has nothing to correct, and would be in the way of the next prompt.
    const command = argument ? undefined : among(context.app.commands.known, name);
    if (!command || command.takes?.startsWith("<")) composer.restore(draft);
    throw error;
  }
}
