// One headless run, from its prompt to its exit code.
import { resolve } from "node:path";
import { isatty } from "node:tty";
import {
  ErrorCode,
  type TurnOptions,
  type TurnResult,
  codeOf,
  endedEarly,
  imagePart,
  messageOf,
  readImageFile,
  requireImagesFit,
  runTurn,
} from "#protocol";
import type { Context } from "../context.ts";
import { unless } from "../interruption.ts";
import { attend } from "./attend.ts";
import { type Opening, openSession } from "./open.ts";
import { type Reporter, exitCodes } from "./reporter.ts";
import { readPrompt } from "./stdin.ts";

export interface HeadlessRun {
  opening: Opening;
  operands: string[];
  /** Paths. */
  images?: string[];
  useStdin: boolean;
  detach: boolean;
  options: TurnOptions;
  reporter: Reporter;
}

const errorClasses = new Map<unknown, string>([
  [ErrorCode.config, "config"],
  [ErrorCode.storage, "storage"],
  [ErrorCode.disconnected, "daemon"],
]);

export async function runHeadless(run: HeadlessRun, context: Context): Promise<number> {
  const { opening, useStdin, reporter } = run;
  const { asked, insisted } = context.interruption.defer();
  let sessionId: string | undefined;

  async function work(): Promise<TurnResult | "detached"> {
    const images = (run.images ?? []).map((path) =>
      imagePart(readImageFile(resolve(context.cwd, path)), path),
    );
    requireImagesFit(images);
    const isOptional = opening.kind === "resume" || opening.kind === "fork";
    const [prompt, client] = await unless(
      asked,
      Promise.all([readPrompt(run.operands, { useStdin, isOptional }), context.connect()]),
    );
    const session = await unless(asked, openSession(opening, context));
    sessionId = session.sessionId;
    reporter.opened(session);

    const isAttended = useStdin && isatty(0) && isatty(2);
    const attendance = run.detach ? {} : { tiedTo: client.id, unattended: !isAttended };
    const options = { ...run.options, headless: true, ...attendance };
    const input = [...prompt.input, ...images];
    const request = { sessionId, env: context.sessionEnv, ...options };
    const turn = await runTurn(
      client,
      { ...request, input: input.length > 0 ? input : undefined },
      asked,
    );
    if (run.detach) return "detached";
    return attend(client, turn, { reporter, cancel: asked, isAttended, mayGrow: prompt.mayGrow });
  }

  const result = await unless(insisted, work()).catch((error: unknown) =>
    asked.aborted
      ? endedEarly("cancelled", messageOf(asked.reason))
      : endedEarly("failed", messageOf(error), errorClasses.get(codeOf(error)) ?? "refused"),
  );
  if (result === "detached") {
    reporter.detached();
    return 0;
  }
  if (sessionId && run.options.deleteSession) {
    // The daemon would do it once this client has left, but a script may look straight away.
    await unless(insisted, context.request("session/delete", { sessionId })).catch(() => {});
  }
  let isKept = sessionId !== undefined && !run.options.deleteSession;
  // Either may be the doing of another client, which deleted the session.
  if (
    isKept &&
    !asked.aborted &&
    (result.status === "cancelled" || result.errorClass === "refused")
  ) {
    isKept = await unless(asked, context.request("session/find", { id: sessionId })).then(
      () => true,
      (error: unknown) => codeOf(error) !== ErrorCode.notFound,
    );
  }
  reporter.ended(result, { isKept });
  return result.status === "cancelled" ? context.interruption.exitCode : exitCodes[result.status];
}
