import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Icon, type IconName } from "./icon.tsx";
import { moveFocus } from "./keys.ts";
import "./controls.css";

interface Props<Value> {
  label: string;
  value: Value;
  options: { value: Value; label: string; icon?: IconName; badge?: ComponentChildren }[];
  onChange: (value: Value) => void;
}

const selectNeighbour = (event: KeyboardEvent) =>
  moveFocus(event, ["ArrowLeft", "ArrowRight"])?.click();

/** `children` is the content of the selected tab, and `actions` goes at the end of the bar. */
export function Tabs<Value extends string>(
  props: Props<Value> & { actions?: ComponentChildren; children: ComponentChildren },
) {
  const { label, value, options, onChange, actions, children } = props;
  const id = useId();
  return (
    <div class="tabs">
      <div class="tabs-bar">
        <div role="tablist" aria-label={label} onKeyDown={selectNeighbour}>
          {options.map((option) => (
            <button
              key={option.value}
              id={`${id}-${option.value}`}
              type="button"
              role="tab"
              aria-selected={option.value === value}
              aria-controls={id}
              title={option.label}
              tabIndex={option.value === value ? 0 : -1}
              onClick={() => onChange(option.value)}
            >
              {option.icon && <Icon name={option.icon} />}
              <span>{option.label}</span>
              {option.badge}
            </button>
          ))}
        </div>
        {actions}
      </div>
      <div key={value} id={id} role="tabpanel" aria-labelledby={`${id}-${value}`} tabIndex={0}>
        {children}
      </div>
    </div>
  );
}

/** One of a few, all in sight. */
export function Segmented<Value extends string>({ label, value, options, onChange }: Props<Value>) {
  return (
    <div class="segmented" role="radiogroup" aria-label={label} onKeyDown={selectNeighbour}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          role="radio"
          aria-checked={option.value === value}
          tabIndex={option.value === value ? 0 : -1}
          onClick={() => onChange(option.value)}
        >
          {option.label}
          {option.badge}
        </button>
      ))}
    </div>
  );
}
