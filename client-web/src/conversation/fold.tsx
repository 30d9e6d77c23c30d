import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { type Tone, inert } from "#protocol/core";
import { Icon, type IconName, Spinner, Store } from "../ui/index.ts";

/** The transcript item that a card is drawn for. */
export const ItemContext = createContext<object>({});
/** A row is thrown away when it scrolls out of sight, so the user's choice is kept here. */
const chosen = new WeakMap<object, boolean>();
/** The items whose cards must open, as for a match in them. */
export const forcedOpen = new Store<object[]>([]);

interface FoldProps {
  icon: IconName;
  title: string;
  /** What it is aimed at, on one line. */
  target?: string;
  /** At the line's end. */
  outcome?: ComponentChildren;
  tone?: Tone;
  isWorking?: boolean;
  /** Until the user has chosen. */
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** The usual card: one quiet line, which opens. */
export function Fold({
  icon,
  title,
  target,
  outcome,
  tone = "faint",
  isWorking,
  startsOpen = false,
  children,
}: FoldProps) {
  const item = useContext(ItemContext);
  const [choice, setChoice] = useState(chosen.get(item));
  const isOpen = choice ?? startsOpen;
  function choose(opens: boolean) {
    chosen.set(item, opens);
    setChoice(opens);
  }
  useLayoutEffect(() => {
    const obey = (items: object[]) => items.includes(item) && choose(true);
    obey(forcedOpen.value);
    return forcedOpen.subscribe(obey);
  }, [item]);
  return (
    <div class="fold" data-tone={tone}>
      <button
        type="button"
        class="fold-head row"
        aria-expanded={isOpen}
        onClick={() => choose(!isOpen)}
      >
        {isWorking ? <Spinner /> : <Icon name={icon} />}
        <span class="fold-title truncate">{title}</span>
        {target && <span class="fold-target truncate">{target}</span>}
        {outcome && <span class="fold-outcome">{outcome}</span>}
        <Icon name="chevronRight" size={14} />
      </button>
      {isOpen && <div class="fold-body">{children}</div>}
    </div>
  );
}

/** Scrolls by itself when it is long. With `keep="end"` it starts at its end, and stays there. */
export const Box = ({
  keep,
  children,
}: {
  keep?: "start" | "end";
  children: ComponentChildren;
}) => (
  <div class="box" data-keep={keep} tabIndex={0}>
    <div>{children}</div>
  </div>
);

export const Output = ({ text, keep }: { text: string; keep?: "start" | "end" }) => (
  <Box keep={keep}>
    <pre class="output verbatim">{inert(text).trimEnd()}</pre>
  </Box>
);
