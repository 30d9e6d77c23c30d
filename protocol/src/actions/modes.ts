import { buttons } from "../messages/common/buttons.ts";
import { heads } from "../messages/common/heads.ts";
import { texts } from "../messages/common/modes.ts";
import { OrcaError } from "../wire/errors.ts";
import type { Mode } from "../wire/shapes.ts";
import { type ActionContext, type Choice, type Choosing, type Shell, send } from "./context.ts";

export const modeChoices: Choice<Mode>[] = [
  {
    value: "suggest",
    label: "suggest",
    get detail() {
      return texts.suggest();
    },
  },
  {
    value: "auto-edit",
    label: "auto-edit",
    get detail() {
      return texts.autoEdit();
    },
  },
  {
    value: "full-auto",
    label: "full-auto",
    get detail() {
      return texts.fullAuto();
    },
  },
  {
    value: "plan",
    label: "plan",
    get detail() {
      return texts.plan();
    },
  },
];

export const fullAccessWarning = {
  get title() {
    return texts.fullAccessTitle();
  },
  tone: "danger",
  get body() {
    return texts.fullAccessWarning();
  },
} as const;
export const turnOnFullAccess: Choice<Mode> = {
  get label() {
    return texts.turnOnFullAccess();
  },
  value: "full-auto",
};

/** The mode, unless it is full-auto and the user thinks better of it. */
export const confirmedMode = async (app: Shell, mode: Mode | undefined) =>
  mode === "full-auto"
    ? app.choose<Mode | undefined>({
        ...fullAccessWarning,
        choices: [turnOnFullAccess, { label: buttons.cancel(), value: undefined }],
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
  if (!name) return setMode(context, await chooseMode(app, { title: heads.mode(), initial }));
  const modes = modeChoices.map(({ value }) => value);
  const mode = modes.find((each) => each === name);
  if (!mode) throw new OrcaError(texts.unknown({ modes: modes.join(", ") }));
  await setMode(context, await confirmedMode(app, mode));
}

export async function startPlanning(context: ActionContext, task: string): Promise<void> {
  await setMode(context, "plan");
  if (task) await send(context, task);
  else context.app.notify(texts.planning());
}
