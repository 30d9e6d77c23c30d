// The control for each kind of key.
import type { SettingField } from "#protocol/core";
import { texts } from "#protocol/messages/app/settings";
import { modelsByFamily } from "#protocol/view/model-families";
import { Field, Icon, Select, Switch, TextField, attempt, pick } from "../ui/index.ts";
import { useSettings } from "./context.ts";
import { shownValue, textOf } from "./values.ts";

interface Props {
  field: SettingField;
  text: string;
  hint?: string;
  error?: string;
  autofocus?: boolean;
  onInput: (text: string) => void;
  /** When the user has settled on it. */
  onCommit?: (text: string) => unknown;
}

function ModelButton({ field: { label }, text, hint, error, onCommit }: Props) {
  const { app, client, folderParams } = useSettings();
  async function list() {
    const { providers } = await client.persist("model/list", folderParams);
    for (const { name, error: cause } of providers)
      if (cause) app.notify(texts.providerFailed({ name, error: cause }), "warning");
    const offers = modelsByFamily(providers, text);
    return offers.map((offer) => ({ ...offer, checked: offer.value === text }));
  }
  async function choose() {
    const model = await pick({
      title: label,
      placeholder: texts.modelHint(),
      offers: text ? [{ label: text, value: text, checked: true }] : [],
      later: list(),
      fromQuery: (name) => ({ label: name, detail: texts.useName(), value: name }),
    });
    if (model) await onCommit?.(model);
  }
  const value = text || texts.notSet();
  return (
    <Field label={label} hint={hint} error={error}>
      {(attributes) => (
        <button
          {...attributes}
          type="button"
          class="input row"
          aria-haspopup="dialog"
          aria-label={texts.labelled({ label, value })}
          title={text}
          onClick={() => void attempt(choose)}
        >
          <span class={text ? "grow truncate" : "grow faint"}>{value}</span>
          <Icon name="chevronDown" />
        </button>
      )}
    </Field>
  );
}

export function Control(props: Props) {
  const { field, text, hint = field.help, error, autofocus, onInput, onCommit = onInput } = props;
  const { kind, label, values = [true, false], required } = field;
  const shared = { label, hint, error };
  const usual = textOf(field.default);
  if (kind === "model") return <ModelButton {...props} hint={hint} onCommit={onCommit} />;
  if (kind === "flag" && usual)
    return (
      <Switch
        {...shared}
        checked={(text || usual) === "true"}
        onChange={(on) => onCommit(`${on}`)}
      />
    );
  if (kind === "flag" || kind === "choice") {
    const options = values.map((value) => ({ value: String(value), label: shownValue(value) }));
    if (!usual && !required) options.unshift({ value: "", label: texts.notSet() });
    return <Select {...shared} value={text || usual} options={options} onChange={onCommit} />;
  }
  const lineHint = kind === "list" ? texts.onePerLine() : kind === "map" && texts.pairPerLine();
  return (
    <TextField
      {...shared}
      mono
      autofocus={autofocus}
      value={text}
      placeholder={lineHint || usual}
      rows={lineHint ? Math.min(8, text.split("\n").length + 1) : undefined}
      onInput={onInput}
      onCommit={props.onCommit}
    />
  );
}
