import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import {
  ErrorCode,
  MAX_FRAME_BYTES,
  OrcaError,
  errorFrame,
  messageOf,
  parseFrame,
  readLines,
} from "#protocol";
import { texts } from "#protocol/messages/cli/app-server";
import { Relay } from "../app-server/relay.ts";
import { command } from "../command.ts";

/** How long requests may still be answered once stdin has ended. */
const LAST_ANSWERS_MS = 5000;

interface Incoming {
  id?: string | number;
  method?: string;
  params?: unknown;
}

function failureOf(error: unknown): object {
  const { code, message, data, wording } =
    error instanceof OrcaError ? error : new OrcaError(messageOf(error), ErrorCode.internal);
  return { error: { code, message, data, wordings: wording && { message: wording } } };
}

export const appServer = command({
  async run(_args, context) {
    const { stdin, stdout } = process;
    const relay = new Relay(context, (method, params) => write({ method, params }));
    const unanswered = new Set<Promise<void>>();

    /** An editor that stops reading stops both sources of output. */
    function write(frame: object): void {
      const wasFull = stdout.writableNeedDrain;
      if (stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...frame })}\n`) || wasFull) return;
      stdin.pause();
      relay.setPaused(true);
    }
    stdout.on("drain", () => {
      stdin.resume();
      relay.setPaused(false);
    });

    function receive(line: string): void {
      const frame = parseFrame(line);
      if ("refusal" in frame) return write(frame.refusal);
      const { id, method, params } = frame.message as Incoming;
      if (id === undefined || method === undefined) return;
      const answered = relay
        .answer(method, params ?? {})
        .then((result) => ({ result }), failureOf)
        .then((outcome) => {
          unanswered.delete(answered);
          write({ id, ...outcome });
        });
      unanswered.add(answered);
    }

    const tooLarge = errorFrame(
      ErrorCode.invalidRequest,
      texts.frameTooLarge({ bytes: MAX_FRAME_BYTES }),
    );
    const limits = { maxFrameBytes: MAX_FRAME_BYTES };
    const endLastLine = readLines(stdin, limits, receive, () => write(tooLarge));
    await finished(stdin, { writable: false });
    endLastLine();
    await Promise.race([Promise.all(unanswered), sleep(LAST_ANSWERS_MS)]);
  },
});
