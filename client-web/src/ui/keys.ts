// Shortcuts are written as "mod+shift+o". `mod` is Command on Apple's systems and Ctrl elsewhere.
const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** In a layout of another script, such as Cyrillic, a key goes by its place on the keyboard. */
function nameOf({ key = "", code }: Partial<KeyboardEvent>): string {
  const isOtherScript = /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u.test(key);
  const byPlace = { Comma: ",", Period: "." }[code as string] ?? code?.replace(/^Key/, "");
  return ((isOtherScript && byPlace) || key).toLowerCase();
}

export function isShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const parts = shortcut.split("+");
  // The events of a browser's autofill have no key.
  const name = nameOf(event);
  // Many layouts have "/" or "." only with Shift.
  const isSign = /^\p{P}$/u.test(name);
  const [mod, other] = isApple ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey];
  return (
    !event.isComposing &&
    !other &&
    mod === parts.includes("mod") &&
    (isSign || event.shiftKey === parts.includes("shift")) &&
    event.altKey === parts.includes("alt") &&
    name === parts.at(-1)
  );
}

// untranslated: as keyboards print them
const keyNames: Record<string, string> = {
  ...(isApple ? { mod: "⌘", shift: "⇧", alt: "⌥" } : { mod: "Ctrl" }),
  arrowup: "↑",
  arrowdown: "↓",
  escape: "Esc",
};

export const shortcutText = (shortcut: string): string =>
  shortcut
    .split("+")
    .map((part) => keyNames[part] ?? part.charAt(0).toUpperCase() + part.slice(1))
    .join(isApple ? "" : "+");

/** Where an arrow key leads from `index` in a list that wraps round. Undefined for other keys. */
export function indexAfter(
  event: KeyboardEvent,
  index: number,
  length: number,
  [back, forward] = ["ArrowUp", "ArrowDown"],
): number | undefined {
  if (length === 0 || event.isComposing || ![back, forward].includes(event.key)) return undefined;
  event.preventDefault();
  return event.key === forward ? (index + 1) % length : (Math.max(index, 0) + length - 1) % length;
}

/** Lets the arrow keys move the focus among the buttons of the element that has this handler. */
export function moveFocus(event: KeyboardEvent, keys?: [back: string, forward: string]) {
  const buttons = [...(event.currentTarget as Element).querySelectorAll("button")].filter(
    ({ disabled }) => !disabled,
  );
  const index = buttons.findIndex((button) => button === document.activeElement);
  const next = buttons[indexAfter(event, index, buttons.length, keys) ?? -1];
  next?.focus();
  return next;
}
