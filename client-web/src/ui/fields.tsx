import type { ComponentChildren, Ref } from "preact";
import { useId } from "preact/hooks";
import { Icon } from "./icon.tsx";
import { attempt } from "./toast.tsx";
import "./controls.css";

interface Labelled {
  label: string;
  /** Only screen readers get the label. For where its neighbours already say it. */
  hideLabel?: boolean;
  hint?: ComponentChildren;
  error?: string;
  disabled?: boolean;
}

interface ControlAttributes {
  id: string;
  disabled?: boolean;
  "aria-describedby"?: string;
  "aria-invalid"?: true;
}

/** Ties a label, a hint and an error to any control. */
export function Field(
  props: Labelled & {
    inline?: boolean;
    onFieldChange?: (event: Event) => void;
    children: (attributes: ControlAttributes) => ComponentChildren;
  },
) {
  const { label, hideLabel, hint, error, disabled, inline, children } = props;
  const id = useId();
  const noteId = error || hint ? `${id}-note` : undefined;
  return (
    <div class="field" data-inline={inline || undefined} onChange={props.onFieldChange}>
      <label for={id} class={hideLabel ? "visually-hidden" : undefined}>
        {label}
      </label>
      {children({
        id,
        disabled,
        "aria-describedby": noteId,
        "aria-invalid": error ? true : undefined,
      })}
      {noteId && (
        <p id={noteId} class="field-note" role={error ? "alert" : undefined}>
          {error || hint}
        </p>
      )}
    </div>
  );
}

interface TextFieldProps extends Labelled {
  value: string;
  onInput: (value: string) => void;
  /** When the user has changed it and moves on, or presses Enter. */
  onCommit?: (value: string) => unknown;
  placeholder?: string;
  type?: "text" | "password" | "search" | "number";
  /** Makes it a text area. */
  rows?: number;
  mono?: boolean;
  autofocus?: boolean;
  inputRef?: Ref<HTMLInputElement>;
}

export function TextField(props: TextFieldProps) {
  const { value, onInput, onCommit, placeholder, type = "text", rows, mono, autofocus } = props;
  const textIn = (event: Event) => (event.target as HTMLInputElement).value;
  // Preact types an input by its kind, and takes no union of kinds.
  const kind = type as "text";
  const shared = {
    class: mono ? "input mono" : "input",
    value,
    placeholder,
    autofocus,
    autocomplete: "off",
    spellcheck: !mono,
    onInput: (event: Event) => onInput(textIn(event)),
  };
  // On the input itself, preact/compat (which virtua brings) would turn `onChange` into `onInput`.
  return (
    <Field {...props} onFieldChange={(event) => void attempt(() => onCommit?.(textIn(event)))}>
      {(attributes) =>
        rows ? (
          <textarea {...attributes} {...shared} rows={rows} />
        ) : (
          <input {...attributes} {...shared} ref={props.inputRef} type={kind} />
        )
      }
    </Field>
  );
}

export function Switch(
  props: Labelled & { checked: boolean; onChange: (checked: boolean) => unknown },
) {
  const { checked, onChange } = props;
  return (
    <Field {...props} inline>
      {(attributes) => (
        <button
          {...attributes}
          type="button"
          class="switch"
          role="switch"
          aria-checked={checked}
          onClick={() => void attempt(() => onChange(!checked))}
        />
      )}
    </Field>
  );
}

interface SelectProps<Value> extends Labelled {
  value: Value;
  options: { value: Value; label: string }[];
  onChange: (value: Value) => unknown;
  /** The label on one side and the control on the other, as in a list of settings. */
  inline?: boolean;
}

export function Select<Value extends string>(props: SelectProps<Value>) {
  const { value, options, onChange } = props;
  return (
    <Field {...props}>
      {(attributes) => (
        <span class="select">
          <select
            {...attributes}
            class="input"
            value={value}
            onChange={({ currentTarget }) =>
              void attempt(() => onChange(currentTarget.value as Value))
            }
          >
            {options.map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
          </select>
          <Icon name="chevronDown" />
        </span>
      )}
    </Field>
  );
}

/** Enter in a field submits it. A failure is shown. */
export const Form = (props: {
  onSubmit: () => unknown;
  class?: string;
  children: ComponentChildren;
}) => (
  <form
    class={props.class ?? "stack"}
    onSubmit={(event) => {
      event.preventDefault();
      void attempt(props.onSubmit);
    }}
  >
    {props.children}
  </form>
);
