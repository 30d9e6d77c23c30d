import { useLayoutEffect, useRef } from "preact/hooks";
import { type Tone, messageOf, withSlashCommands } from "#protocol/core";
import { texts } from "#protocol/messages/app/ui";
import { Icon } from "./icon.tsx";
import { Store, useStore } from "./store.ts";
import "./overlays.css";

const MAX_SHOWN = 3;
const SHOWN_MS = 5000;

interface Toast {
  text: string;
  tone: Tone;
  shownAt: number;
}

const toasts = new Store<Toast[]>([]);

/** A passing message. A failure stays until it is dismissed. Returns the function that ends it. */
export function toast(text: string, tone: Tone = "muted", staysUp = tone === "danger"): () => void {
  const added = { text, tone, shownAt: Date.now() };
  const dismiss = () => toasts.set(toasts.value.filter((each) => each !== added));
  toasts.set([...toasts.value.filter((each) => each.text !== text), added].slice(-MAX_SHOWN));
  if (!staysUp) setTimeout(dismiss, SHOWN_MS);
  return dismiss;
}

/** For a move to another screen, where a failure that there was time to read would only be in the way. */
export const dropOldFailures = () =>
  toasts.set(
    toasts.value.filter(
      ({ tone, shownAt }) => tone !== "danger" || Date.now() < shownAt + SHOWN_MS,
    ),
  );

/** Runs what the user asked for, and tells them if it fails. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    toast(withSlashCommands(messageOf(error)), "danger");
  }
}

export function Toasts() {
  const shown = useStore(toasts);
  const region = useRef<HTMLDivElement>(null);
  // What was shown last is on top, so this lifts it over any dialog.
  useLayoutEffect(() => {
    region.current?.togglePopover(false);
    region.current?.togglePopover(true);
  }, [shown]);
  return (
    <div ref={region} class="toasts" popover="manual" role="status" aria-atomic="false">
      {shown.map((each) => (
        <div key={each.text} class="toast" data-tone={each.tone}>
          <Icon name={each.tone === "danger" || each.tone === "warning" ? "alert" : "info"} />
          <span class="grow verbatim">{each.text}</span>
          <button
            type="button"
            aria-label={texts.dismiss()}
            onClick={() => toasts.set(shown.filter((other) => other !== each))}
          >
            <Icon name="close" size={14} />
          </button>
        </div>
      ))}
    </div>
  );
}
