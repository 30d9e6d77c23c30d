import { type Mode, OrcaError } from "#protocol";
import type { App } from "../app/app.ts";
import type { Context, Extension } from "../app/extension.ts";
import { type Choice, type ChoiceOptions, choose } from "../panels/choice.ts";

const choices: Choice<Mode>[] = [
  { value: "suggest", label: "suggest", detail: "Asks before edits and commands" },
  {
    value: "auto-edit",
    label: "auto-edit",
    detail: "Edits and runs commands in the sandbox; risky ones ask",
  },
  { value: "full-auto", label: "full-auto", detail: "Full Access: no sandbox, and nothing asks" },
  { value: "plan", label: "plan", detail: "Only reads, and ends with a plan to approve" },
];

const fullAccess = {
  title: "Turn on Full Access?",
  tone: "danger",
  body: "In full-auto, commands run without the sandbox and nothing asks first. The model can read, change or delete anything that you can. Only your deny rules still hold.",
} as const;
const turnOn: Choice<Mode> = { label: "Turn on Full Access", value: "full-auto" };

const confirmed = async (app: App, mode: Mode | undefined) =>
  mode === "full-auto"
    ? choose<Mode | undefined>(app, {
        ...fullAccess,
        choices: [turnOn, { label: "Cancel", value: undefined }],
      })
    : mode;

export async function chooseMode(
  app: App,
  options: Omit<ChoiceOptions<Mode>, "choices">,
): Promise<Mode | undefined> {
  const mode = await choose(app, { ...options, choices });
  return mode === options.initial ? mode : confirmed(app, mode);
}

export async function setMode(
  { client, sessionId }: Context,
  mode: Mode | undefined,
): Promise<void> {
  if (mode) await client.request("session/update", { sessionId, mode });
}

async function cycle(context: Context): Promise<void> {
  const { settings, approvals } = context.session.state;
  if (approvals.length > 0 && settings.mode !== "full-auto")
    return setMode(context, await confirmed(context.app, "full-auto"));
  const next =
    choices[(choices.findIndex(({ value }) => value === settings.mode) + 1) % choices.length]
      ?.value;
  if (next !== "full-auto") return setMode(context, next);
  const offer: Choice<Mode>[] = [
    turnOn,
    { label: "Skip to plan mode", value: "plan", key: "shift+tab" },
    { label: `Stay in ${settings.mode}`, value: settings.mode },
  ];
  await setMode(
    context,
    await choose(context.app, {
      ...fullAccess,
      choices: offer,
      initial: "plan",
      hints: [["shift+tab", "skip"]],
    }),
  );
}

export const modes: Extension = {
  commands: [
    {
      name: "mode",
      aliases: ["permissions", "approvals"],
      takes: "[name]",
      description: "Change what may run without asking",
      async run(context, name) {
        const { app, session } = context;
        if (!name)
          return setMode(
            context,
            await chooseMode(app, { title: "Mode", initial: session.state.settings.mode }),
          );
        const mode = choices.find(({ value }) => value === name)?.value;
        if (!mode)
          throw new OrcaError(`The modes are ${choices.map(({ value }) => value).join(", ")}.`);
        await setMode(context, await confirmed(app, mode));
      },
    },
  ],
  keys: [{ keys: ["shift+tab"], description: "Next mode", run: cycle }],
};
