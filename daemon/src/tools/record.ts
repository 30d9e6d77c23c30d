// How calls and their results enter the journal.
import type { CallDetails, Payload } from "#protocol";
import { edited } from "../base/phrases.ts";
import { cutMiddle } from "../base/text.ts";
import { type OpenCall, conversationOf } from "../context/conversation.ts";
import type { Journal } from "../journal/journal.ts";
import type { Intent } from "../policy/intent.ts";
import type { Secrets } from "../policy/secrets.ts";
import type { Step } from "./patch-command.ts";
import { MAX_RESULT_BYTES, type ToolResult } from "./tool.ts";

const MAX_DIFF_BYTES = 200_000;
const MAX_ERROR_LENGTH = 300;
/** Leaves a tool that fills its page room for the line that says how to go on. */
const FOOTER_BYTES = 1000;

export const UNKNOWN_OUTCOME: ToolResult = {
  status: "indeterminate",
  output:
    "This call was cut off, and whether it took effect is unknown. It was not run again. " +
    "Check the present state before you repeat it.",
};

export function recordRequest(
  journal: Journal,
  open: OpenCall,
  { name, rawArguments }: { name: string; rawArguments: string },
  { action, target }: Intent = { action: "read", target: "" },
): void {
  if (!open.isRequested)
    journal.append("tool.call.requested", { id: open.id, name, action, target, rawArguments });
}

/** Each step is a call to the journal, so it is judged, run and picked up after a crash like any other. */
export function recordSteps(journal: Journal, { id }: OpenCall, steps: Step[]): void {
  journal.append("tool.call.split", {
    id,
    steps: steps.map(({ name, args }, index) => ({
      id: `${id}.${index + 1}`,
      functionName: name,
      arguments: JSON.stringify(args),
    })),
  });
}

const withTexts = (details: CallDetails, change: (text: string) => string) =>
  Object.fromEntries(
    Object.entries(details).map(([name, value]) => [
      name,
      name !== "kind" && typeof value === "string" ? change(value) : value,
    ]),
  ) as CallDetails;

export function recordResult(
  { journal, secrets }: { journal: Journal; secrets?: Secrets },
  id: string,
  name: string,
  result: ToolResult,
): Payload<"tool.call.completed"> {
  // Masked before it is cut, because half of a secret would no longer be recognised.
  const mask = (text: string) => (secrets?.mask(text) ?? text).toWellFormed();
  const whole = mask(result.output);
  const output = cutMiddle(
    whole,
    MAX_RESULT_BYTES + FOOTER_BYTES,
    "Ask for less at a time to see them.",
  );
  const { status = "completed", exitCode = null, diff } = result;
  const isError = status !== "completed" && status !== "running";
  const summary = exitCode
    ? `Exit code ${exitCode}`
    : output.slice(0, MAX_ERROR_LENGTH).toWellFormed();
  return journal.append("tool.call.completed", {
    id,
    name,
    status,
    output: output || "(no output)",
    error: isError ? summary : null,
    exitCode,
    truncated: result.truncated === true || output !== whole,
    details:
      result.details &&
      withTexts(result.details, (text) => cutMiddle(mask(text), MAX_RESULT_BYTES)),
    diff: diff && cutMiddle(mask(diff), MAX_DIFF_BYTES),
    warnings: result.warnings?.map((warning) => edited(warning, mask)),
    images: result.images,
  }).payload;
}

/** Gives a result to each call that an ending turn leaves open. */
export function closeOpenCalls(journal: Journal, reason: string): void {
  for (const open of conversationOf(journal).openCalls) {
    const name = open.functionName;
    recordRequest(journal, open, { name, rawArguments: open.arguments });
    recordResult(
      { journal },
      open.id,
      name,
      open.started ? UNKNOWN_OUTCOME : { status: "cancelled", output: `Not run. ${reason}` },
    );
  }
}
