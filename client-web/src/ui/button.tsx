import type { ButtonHTMLAttributes } from "preact";
import { useState } from "preact/hooks";
import { Icon, type IconName } from "./icon.tsx";
import { shortcutText } from "./keys.ts";
import { attempt } from "./toast.tsx";
import "./controls.css";

export interface ButtonProps extends Omit<
  ButtonHTMLAttributes<HTMLButtonElement>,
  "onClick" | "class"
> {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  small?: boolean;
  icon?: IconName;
  class?: string;
  /** While its promise is pending the button is busy and takes no click. A failure is shown. */
  onClick?: (event: MouseEvent) => unknown;
}

export const Spinner = () => <span class="spinner" aria-hidden="true" />;

export function Button(props: ButtonProps) {
  const {
    variant = "secondary",
    small,
    icon,
    class: more = "",
    onClick,
    children,
    ...rest
  } = props;
  const [isBusy, setBusy] = useState(false);
  async function press(event: MouseEvent) {
    const work = isBusy ? undefined : onClick?.(event);
    if (!(work instanceof Promise)) return;
    setBusy(true);
    await work.finally(() => setBusy(false));
  }
  return (
    <button
      type="button"
      {...rest}
      class={`button ${more}`}
      data-variant={variant}
      data-small={small || undefined}
      aria-busy={isBusy || undefined}
      onClick={(event) => void attempt(() => press(event))}
    >
      {icon && (isBusy ? <Spinner /> : <Icon name={icon} />)}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  icon: IconName;
  label: string;
  shortcut?: string;
}

export const IconButton = ({ label, shortcut, class: more = "", ...rest }: IconButtonProps) => (
  <Button
    variant="ghost"
    {...rest}
    class={`button-icon ${more}`}
    aria-label={label}
    title={shortcut ? `${label} (${shortcutText(shortcut)})` : label}
  />
);

export const Keys = ({ shortcut }: { shortcut: string }) => (
  <kbd class="keys">{shortcutText(shortcut)}</kbd>
);
