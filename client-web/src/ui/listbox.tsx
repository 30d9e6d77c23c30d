import { Fragment } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { type MenuItem, OptionContent } from "./menu.tsx";
import "./overlays.css";

export interface Option extends Omit<MenuItem, "run" | "danger"> {
  /** Neighbours with the same one come under a heading. */
  group?: string;
}

interface Props<Item> {
  id: string;
  label: string;
  options: Item[];
  active: number;
  onActive: (index: number) => void;
  onPick: (option: Item) => void;
}

export const optionId = (listId: string, index: number) => `${listId}-${index}`;

/** The list of a text field that keeps the focus, and names the active option by `optionId`. */
export function Listbox<Item extends Option>({
  id,
  label,
  options,
  active,
  onActive,
  onPick,
}: Props<Item>) {
  useLayoutEffect(() => {
    document.getElementById(optionId(id, active))?.scrollIntoView({ block: "nearest" });
  }, [id, active]);
  return (
    <div
      id={id}
      class="listbox"
      role="listbox"
      aria-label={label}
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map((option, index) => (
        <Fragment key={index}>
          {option.group && option.group !== options[index - 1]?.group && (
            <div class="listbox-group" aria-hidden="true">
              {option.group}
            </div>
          )}
          <div
            id={optionId(id, index)}
            class="option"
            role="option"
            aria-selected={index === active}
            onPointerMove={() => onActive(index)}
            onClick={() => onPick(option)}
          >
            <OptionContent {...option} />
          </div>
        </Fragment>
      ))}
    </div>
  );
}
