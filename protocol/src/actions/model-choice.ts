import { texts } from "../messages/common/model-choice.ts";
import { tokens } from "../text/format.ts";
import { dollars } from "../text/wording.ts";
import { OrcaError, dataOf, messageOf } from "../wire/errors.ts";
import type { Result } from "../wire/methods/index.ts";
import type { Effort, Settings } from "../wire/shapes.ts";
import type { ActionContext, Choice } from "./context.ts";

const efforts = ["low", "high", "max"] as const;

export const effortChoices = (): Choice<Effort>[] =>
  efforts.map((value) => ({ value, label: value, detail: texts[value]() }));

export function effortNamed(name: string): Effort {
  const effort = efforts.find((each) => each === name);
  if (!effort) throw new OrcaError(texts.unknownEffort());
  return effort;
}

/** `group` is the provider. */
export const modelChoices = (
  providers: Result<"model/list">["providers"],
): (Choice<string> & { group: string })[] =>
  providers.flatMap(({ name: group, models = [] }) =>
    models.map(({ name, contextWindow, price }) => {
      const window = tokens(contextWindow);
      const detail = price
        ? texts.windowAndPrice({
            window,
            input: dollars(price.input),
            output: dollars(price.output),
          })
        : texts.window({ window });
      return { value: name, label: name, detail, group };
    }),
  );

/** Changes the default of new sessions, and this one. A model that the daemon refuses changes neither. */
export async function changeModel(
  { app, client, sessionId, session }: ActionContext,
  { model, effort }: Partial<Settings>,
): Promise<void> {
  if (!model && !effort) return;
  const setDefault = (key: string, value: string) =>
    client.request("config/set", { ...app.folderParams, key, value });
  let failure: string | undefined;
  try {
    if (model) await setDefault("model", model);
    if (effort) await setDefault("reasoning_effort", effort);
  } catch (error) {
    failure = messageOf(error);
    const isNewModel = model && model !== session.state.settings.model;
    // A file that cannot be saved is no fault of the model's, which this session can still use.
    if (isNewModel && dataOf(error) !== "notSaved") throw error;
  }
  await client.request("session/update", { sessionId, model, effort });
  if (failure) app.notify(texts.sessionOnly({ failure }), "warning");
  else app.notify(texts.saved());
}
