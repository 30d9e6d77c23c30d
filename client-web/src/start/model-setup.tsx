// A provider, its key, and then one of its models.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { modelAt } from "#protocol/actions/first-run";
import { modelChoices } from "#protocol/actions/model-choice";
import { type Result, withSlashCommands } from "#protocol/core";
import { texts } from "#protocol/messages/app/first-run";
import { Loaded, useApp, useRequest } from "../app/index.ts";
import { Button, Callout, Form, Loading, Select, TextField } from "../ui/index.ts";
import { KeyForm, KeyOutcome, type SavedKey } from "./key-form.tsx";

type Provider = Pick<Result<"model/list">["providers"][number], "name" | "keyVariable" | "hasKey">;

interface Props {
  cwd: string;
  /** The provider that is selected at first. */
  initial: string;
  onModel: (model: string) => unknown;
}

function labelOf({ name: provider, keyVariable, hasKey }: Provider): string {
  if (!keyVariable) return texts.needsNoKey({ provider });
  return hasKey ? texts.hasKey({ provider }) : provider;
}

function ModelForm(props: Omit<Props, "initial"> & { provider: string; onBack: () => void }) {
  const { cwd, provider, onModel, onBack } = props;
  const { client, env } = useApp();
  const { value, error, isLoading } = useRequest(
    () => client.persist("model/list", { cwd, env, provider }),
    [cwd, provider],
  );
  const [picked, setPicked] = useState<string>();
  const [typed, setTyped] = useState("");
  const box = useRef<HTMLDivElement>(null);
  // The button that led here has gone, and taken the focus with it.
  useLayoutEffect(() => {
    if (document.activeElement === document.body)
      box.current?.querySelector<HTMLElement>("select, input")?.focus();
  }, [isLoading]);
  if (!value && !error) return <Loading label={texts.askingForModels({ provider })} />;

  const choices = modelChoices(value?.providers ?? []);
  const failure = value?.providers.find((each) => each.error)?.error;
  const usual = choices.find((choice) => choice.value === value?.defaultModel) ?? choices[0];
  const selected = picked ?? usual?.value ?? "";
  const model = selected || (typed.trim() && modelAt(provider, typed.trim()));
  return (
    <div ref={box}>
      <Form onSubmit={() => model && onModel(model)}>
        {failure && <Callout tone="warning">{withSlashCommands(failure)}</Callout>}
        {usual && (
          <Select
            label={texts.chooseModel()}
            hint={choices.find((choice) => choice.value === selected)?.detail}
            value={selected}
            options={[...choices, { value: "", label: texts.otherModel() }]}
            onChange={setPicked}
          />
        )}
        {!selected && (
          <TextField label={texts.modelId({ provider })} mono value={typed} onInput={setTyped} />
        )}
        <div class="ask-actions row wrap">
          <Button onClick={onBack}>{texts.back()}</Button>
          <Button variant="primary" type="submit" disabled={!model}>
            {texts.useModel()}
          </Button>
        </div>
      </Form>
    </div>
  );
}

export function ModelSetup({ cwd, initial, onModel }: Props) {
  const { client, env } = useApp();
  const [provider, setProvider] = useState(initial);
  const [keyStep, setKeyStep] = useState<{ saved?: SavedKey }>();
  // Unlike `model/list`, this answers even when the default model is one that does not exist.
  const keys = useRequest(() => client.persist("auth/list", { cwd, env }), [cwd]);
  const listed = useRequest(() => client.persist("model/list", { cwd, env, offline: true }), [cwd]);

  function back() {
    keys.reload();
    listed.reload();
    setKeyStep(undefined);
  }
  if (keyStep) {
    const { saved } = keyStep;
    const variable = keys.value?.providers.find(({ name }) => name === provider)?.overriddenBy;
    const more = variable ? [texts.overridden({ variable })] : [];
    return (
      <>
        {saved && <KeyOutcome {...saved} warnings={[...saved.warnings, ...more]} />}
        <ModelForm cwd={cwd} provider={provider} onModel={onModel} onBack={back} />
      </>
    );
  }
  if (!listed.value && !listed.error) return <Loading />;
  return (
    <Loaded request={keys}>
      {({ providers: keyed }) => {
        const providers: Provider[] =
          listed.value?.providers ??
          keyed.map(({ name, variable, saved, overriddenBy }) => ({
            name,
            keyVariable: variable,
            hasKey: saved || overriddenBy !== undefined,
          }));
        const chosen = providers.find(({ name }) => name === provider);
        return (
          <>
            <Select
              label={texts.provider()}
              value={provider}
              options={providers.map((each) => ({ value: each.name, label: labelOf(each) }))}
              onChange={setProvider}
            />
            {chosen?.keyVariable ? (
              <KeyForm
                key={provider}
                provider={provider}
                onSaved={(saved) => setKeyStep({ saved })}
              >
                {chosen.hasKey && <Button onClick={() => setKeyStep({})}>{texts.keepKey()}</Button>}
              </KeyForm>
            ) : (
              <div class="ask-actions row">
                <Button variant="primary" disabled={!chosen} onClick={() => setKeyStep({})}>
                  {texts.continue()}
                </Button>
              </div>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
