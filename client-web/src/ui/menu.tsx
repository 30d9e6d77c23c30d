import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, type ButtonProps, IconButton, Keys } from "./button.tsx";
import { Icon, type IconName } from "./icon.tsx";
import { moveFocus } from "./keys.ts";
import { attempt } from "./toast.tsx";
import "./overlays.css";

const GAP = 6;

export interface MenuItem {
  label: string;
  detail?: string;
  icon?: IconName;
  shortcut?: string;
  /** Set on every item of a menu that picks one of them. */
  checked?: boolean;
  danger?: boolean;
  /** A line is drawn between items that differ in it. */
  group?: string;
  run(): unknown;
}

/** Under the button, or over it where there is more room, and always inside the window. */
function place(menu: HTMLElement, button: Element): void {
  const anchor = button.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fitsBelow = anchor.bottom + height + 2 * GAP < innerHeight;
  const left = anchor.left + width < innerWidth ? anchor.left : anchor.right - width;
  menu.style.top = `${Math.max(GAP, fitsBelow ? anchor.bottom + GAP : anchor.top - height - GAP)}px`;
  menu.style.left = `${Math.max(GAP, left)}px`;
}

function Popup(props: {
  label: string;
  items: MenuItem[];
  button: HTMLElement;
  onClose: () => void;
}) {
  const { label, items, button, onClose } = props;
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const menu = ref.current;
    if (!menu) return undefined;
    menu.showPopover();
    place(menu, button);
    (
      menu.querySelector<HTMLElement>("[aria-checked=true]") ?? menu.querySelector("button")
    )?.focus();
    const closeOutside = ({ target }: Event) =>
      menu.contains(target as Node) || button.contains(target as Node) || onClose();
    addEventListener("pointerdown", closeOutside);
    return () => removeEventListener("pointerdown", closeOutside);
  }, []);
  function leave() {
    button.focus();
    onClose();
  }
  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    if (event.key === "Escape") event.preventDefault();
    if (event.key === "Escape" || event.key === "Tab") leave();
    else moveFocus(event);
  }
  return (
    <div
      ref={ref}
      class="menu"
      popover="manual"
      role="menu"
      aria-label={label}
      onKeyDown={onKeyDown}
    >
      {items.map((item, index) => (
        <button
          key={item.label}
          type="button"
          class="option"
          role={item.checked === undefined ? "menuitem" : "menuitemradio"}
          aria-checked={item.checked}
          data-danger={item.danger || undefined}
          data-apart={(index > 0 && item.group !== items[index - 1]?.group) || undefined}
          tabIndex={-1}
          onClick={() => {
            leave();
            void attempt(() => item.run());
          }}
        >
          <OptionContent {...item} />
        </button>
      ))}
    </div>
  );
}

/** What is inside an `.option`: a row of a menu, of a picker or of completions. */
export const OptionContent = ({
  icon,
  label,
  detail,
  shortcut,
  checked,
}: Omit<MenuItem, "run">) => (
  <>
    {icon && <Icon name={icon} />}
    <span class="option-text">
      <span class="truncate">{label}</span>
      {detail && <span class="option-detail">{detail}</span>}
    </span>
    {shortcut && <Keys shortcut={shortcut} />}
    {checked && <Icon name="check" />}
  </>
);

interface MenuProps extends Pick<ButtonProps, "variant" | "small" | "icon" | "class"> {
  label: string;
  items: MenuItem[];
  /** What the button says. Without it, the button is an icon. */
  children?: ComponentChildren;
}

export function Menu({ label, items, children, icon, ...look }: MenuProps) {
  const [button, setButton] = useState<HTMLElement>();
  const shared = {
    ...look,
    "aria-haspopup": "menu",
    "aria-expanded": button !== undefined,
    onClick: (event: MouseEvent) =>
      setButton(button ? undefined : (event.currentTarget as HTMLElement)),
  } as const;
  return (
    <>
      {children ? (
        <Button variant="ghost" {...shared} icon={icon} title={label}>
          <span class="visually-hidden">{label}</span>
          <span class="truncate">{children}</span>
          <Icon name="chevronDown" size={14} />
        </Button>
      ) : (
        <IconButton {...shared} icon={icon ?? "more"} label={label} />
      )}
      {button && (
        <Popup label={label} items={items} button={button} onClose={() => setButton(undefined)} />
      )}
    </>
  );
}
