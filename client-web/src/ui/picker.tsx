import fuzzysort from "fuzzysort";
import { useEffect, useId, useState } from "preact/hooks";
import { texts } from "#protocol/messages/app/ui";
import { Spinner } from "./button.tsx";
import { Modal, showDialog } from "./dialog.tsx";
import { Icon } from "./icon.tsx";
import { indexAfter } from "./keys.ts";
import { Listbox, type Option, optionId } from "./listbox.tsx";
import { attempt } from "./toast.tsx";

const MAX_SHOWN = 100;

export type Offer<Value> = Option & { value: Value };

interface Picking<Value> {
  title: string;
  placeholder?: string;
  offers: Offer<Value>[];
  /** Replaces `offers` when it comes. */
  later?: Promise<Offer<Value>[]>;
  /** One more offer, made of what was typed. */
  fromQuery?: (query: string) => Offer<Value>;
}

function Picker<Value>(props: Picking<Value> & { close: (value?: Value) => void }) {
  const { title, placeholder = title, later, fromQuery, close } = props;
  const id = useId();
  const [query, setQuery] = useState("");
  const [moved, setActive] = useState<number>();
  const [arrived, setArrived] = useState(later ? undefined : props.offers);
  useEffect(() => {
    if (!later) return;
    void attempt(async () => {
      let offers = props.offers;
      try {
        offers = await later;
      } finally {
        setArrived(offers);
      }
    });
  }, []);

  const all = arrived ?? props.offers;
  const typed = query.trim();
  const found = typed
    ? fuzzysort
        .go(typed, all, { keys: ["label", "detail"], limit: MAX_SHOWN })
        .map(({ obj }): Offer<Value> => ({ ...obj, group: undefined }))
    : all.slice(0, MAX_SHOWN);
  if (typed && fromQuery && !found.some(({ label }) => label === typed))
    found.push(fromQuery(typed));
  const active =
    moved ??
    (typed
      ? 0
      : Math.max(
          0,
          found.findIndex(({ checked }) => checked),
        ));

  function onKeyDown(event: KeyboardEvent) {
    const offer = found[active];
    if (event.key !== "Enter" || event.isComposing)
      return setActive(indexAfter(event, active, found.length) ?? moved);
    event.preventDefault();
    if (offer) close(offer.value);
  }
  return (
    <Modal title={title} class="dialog picker" onClose={() => close()}>
      <div class="picker-query row">
        {arrived ? <Icon name="search" /> : <Spinner />}
        <input
          class="grow"
          type="text"
          role="combobox"
          autofocus
          autocomplete="off"
          spellcheck={false}
          aria-label={title}
          aria-expanded={found.length > 0}
          aria-controls={id}
          aria-activedescendant={found[active] && optionId(id, active)}
          placeholder={placeholder}
          value={query}
          onKeyDown={onKeyDown}
          onInput={({ currentTarget }) => {
            setQuery(currentTarget.value);
            setActive(undefined);
          }}
        />
      </div>
      {found.length > 0 ? (
        <Listbox
          id={id}
          label={title}
          options={found}
          active={active}
          onActive={setActive}
          onPick={({ value }) => close(value)}
        />
      ) : (
        <p id={id} class="picker-empty faint" role="status">
          {texts.noMatch()}
        </p>
      )}
    </Modal>
  );
}

/** One of many, found by typing. */
export const pick = <Value,>(options: Picking<Value>) =>
  showDialog<Value>((close) => <Picker {...options} close={close} />);
