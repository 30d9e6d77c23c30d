import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { completedText, wordToComplete } from "#protocol/actions/completions";
import { interruptTurn } from "#protocol/core";
import { texts } from "#protocol/messages/app/composer";
import { useSession } from "../app/index.ts";
import { Listbox, attempt, indexAfter, isShortcut, optionId, useStore } from "../ui/index.ts";
import { type Offered, useCompletions } from "./completions.ts";
import { submit } from "./draft.ts";
import { HistoryWalk } from "./history.ts";

/** A keyboard on the screen has no Shift+Enter, so its Enter makes a new line. */
const isKeyboardOnScreen = () =>
  visualViewport !== null && visualViewport.height * visualViewport.scale < innerHeight - 100;

/** The composer's text, its keys and its completions. */
export function PromptField() {
  const context = useSession();
  const { session } = context;
  const { text } = useStore(session.draft);
  const field = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [cursor, setCursor] = useState(0);
  const [history] = useState(() => new HistoryWalk(context));
  const word = wordToComplete(text, cursor);
  const { offers, isCurrent, active, setActive, dismiss } = useCompletions(context, word);

  const focusRequests = useStore(session.focusRequests);
  useLayoutEffect(() => {
    // On a phone, the focus would cover half of the conversation with a keyboard.
    if (!matchMedia("(pointer: coarse)").matches) field.current?.focus();
  }, [focusRequests]);
  useLayoutEffect(() => {
    const area = field.current;
    if (!area || CSS.supports("field-sizing", "content")) return;
    area.style.height = "0";
    area.style.height = `${area.scrollHeight}px`;
  }, [text]);

  function readField() {
    if (!field.current) return;
    const { value, selectionStart } = field.current;
    if (value !== session.draft.value.text)
      session.draft.set({ ...session.draft.value, text: value });
    setCursor(selectionStart);
  }
  function complete(offer: Offered, runs: boolean) {
    field.current?.setRangeText(completedText(offer), cursor - word.length, cursor, "end");
    readField();
    return runs && offer.isWhole && submit(context);
  }
  function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
    const is = (shortcut: string) => isShortcut(event, shortcut);
    const offer = offers[active];
    if (offer) {
      const next = indexAfter(event, active, offers.length);
      if (next !== undefined) return () => setActive(next);
      if (is("escape")) return dismiss;
      if (isCurrent && (is("tab") || (is("enter") && offer.text !== word)))
        return () => complete(offer, is("enter"));
    }
    const by = is("arrowup") ? 1 : is("arrowdown") ? -1 : undefined;
    if (by && field.current && history.takes(by, field.current)) return () => history.step(by);
    if (is("mod+enter")) return () => submit(context, "turn/steer");
    if (is("enter") && !isKeyboardOnScreen()) return () => submit(context);
    return is("escape") && session.isBusy ? () => interruptTurn(context) : undefined;
  }
  function onKeyDown(event: KeyboardEvent) {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    void attempt(action);
  }

  const hasOffers = offers.length > 0;
  return (
    <>
      {hasOffers && (
        <div class="completions floating">
          <Listbox
            id={listId}
            label={texts.completions()}
            options={offers}
            active={active}
            onActive={setActive}
            onPick={(offer) => isCurrent && void attempt(() => complete(offer, true))}
          />
        </div>
      )}
      <textarea
        ref={field}
        rows={1}
        dir="auto"
        aria-label={texts.prompt()}
        aria-autocomplete="list"
        aria-controls={hasOffers ? listId : undefined}
        aria-activedescendant={hasOffers ? optionId(listId, active) : undefined}
        placeholder={session.isBusy ? texts.busyHint() : texts.idleHint()}
        value={text}
        onInput={readField}
        onKeyUp={({ currentTarget }) => setCursor(currentTarget.selectionStart)}
        onClick={readField}
        onKeyDown={onKeyDown}
      />
    </>
  );
}
