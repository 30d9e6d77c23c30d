import { OrcaError } from "../wire/errors.ts";
import type { Mode } from "../wire/shapes.ts";
import { type ActionContext, type Choice, type Choosing, type Shell, send } from "./context.ts";

export const modeChoices: Choice<Mode>[] = [
  { value: "suggest", label: "suggest", detail: "Asks before edits and commands" },
  {
    value: "auto-edit",
    label: "auto-edit",
    detail: "Edits and runs commands in the sandbox; risky ones ask",
  },
  { value: "full-auto", label: "full-auto", detail: "Full Access: no sandbox, and nothing asks" },
  { value: "plan", label: "plan", detail: "Only reads, and ends with a plan to approve" },
];

export const fullAccessWarning = {
  title: "Turn on Full Access?",
  tone: "danger",
  body: "In full-auto, commands run without the sandbox and nothing asks first. The model can read, change or delete anything that you can. Only your deny rules still hold.",
} as const;
export const turnOnFullAccess: Choice<Mode> = { label: "Turn on Full Access", value: "full-auto" };

/** The mode, unless it is full-auto and the user thinks better of it. */
export const confirmedMode = async (app: Shell, mode: Mode | undefined) =>
  mode === "full-auto"
    ? app.choose<Mode | undefined>({
        ...fullAccessWarning,
        choices: [turnOnFullAccess, { label: "Cancel", value: undefined }],
      })
    : mode;

export async function chooseMode(
  app: Shell,
  options: Omit<Choosing<Mode>, "choices">,
): Promise<Mode | undefined> {
  const mode = await app.choose({ ...options, choices: modeChoices });
  return mode === options.initial ? mode : confirmedMode(app, mode);
}

export async function setMode(
  { client, sessionId }: ActionContext,
  mode: Mode | undefined,
): Promise<void> {
  if (mode) await client.request("session/update", { sessionId, mode });
}

export async function changeMode(context: ActionContext, name: string): Promise<void> {
  const { app, session } = context;
  const initial = session.state.settings.mode;
  if (!name) return setMode(context, await chooseMode(app, { title: "Mode", initial }));
  const modes = modeChoices.map(({ value }) => value);
  const mode = modes.find((each) => each === name);
  if (!mode) throw new OrcaError(`The modes are ${modes.join(", ")}.`);
  await setMode(context, await confirmedMode(app, mode));
}

export async function startPlanning(context: ActionContext, task: string): Promise<void> {
  await setMode(context, "plan");
  if (task) await send(context, task);
  else context.app.notify("Plan mode is on. Describe the task.");
}
