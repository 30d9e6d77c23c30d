// The questions that the core's actions put to the user.
import { useState } from "preact/hooks";
import type { Choosing, Shell } from "#protocol/core";
import { texts } from "#protocol/messages/app/ui";
import { buttons } from "#protocol/messages/common/buttons";
import { Button } from "./button.tsx";
import { Dialog, DialogActions, showDialog } from "./dialog.tsx";
import { Form, TextField } from "./fields.tsx";
import { moveFocus } from "./keys.ts";
import { OptionContent } from "./menu.tsx";

type Closing<Value> = { close: (value?: Value) => void };

/** Of two plain choices the first goes ahead and the second backs out, so they are buttons. */
function ChoiceDialog<Value>({
  title,
  body,
  tone,
  choices,
  initial,
  close,
}: Choosing<Value> & Closing<Value>) {
  const [ahead, back, third] = choices;
  const isConfirmation = ahead && back && !third && !ahead.detail && !back.detail;
  const isRisky = tone === "danger" || tone === "warning";
  const startsAhead = initial === undefined ? !isRisky : initial === ahead?.value;
  return (
    <Dialog title={title} onClose={() => close()}>
      {body && <p class="muted verbatim">{body}</p>}
      {isConfirmation ? (
        <DialogActions>
          <Button autofocus={!startsAhead} onClick={() => close(back.value)}>
            {back.label}
          </Button>
          <Button
            variant={isRisky ? "danger" : "primary"}
            autofocus={startsAhead}
            onClick={() => close(ahead.value)}
          >
            {ahead.label}
          </Button>
        </DialogActions>
      ) : (
        <div class="choices" onKeyDown={moveFocus}>
          {choices.map(({ label, detail, value }) => (
            <button
              key={label}
              type="button"
              class="option"
              autofocus={value === initial}
              onClick={() => close(value)}
            >
              <OptionContent
                label={label}
                detail={detail}
                checked={initial !== undefined && value === initial}
              />
            </button>
          ))}
        </div>
      )}
    </Dialog>
  );
}

function TextDialog({
  title,
  body,
  initial = "",
  placeholder,
  close,
}: Parameters<Shell["ask"]>[0] & Closing<string>) {
  const [text, setText] = useState(initial);
  return (
    <Dialog title={title} onClose={() => close()}>
      <Form onSubmit={() => close(text.trim())}>
        {body && <p class="muted verbatim">{body}</p>}
        <TextField
          label={title}
          hideLabel
          autofocus
          value={text}
          onInput={setText}
          placeholder={placeholder}
          inputRef={selectAll}
        />
        <DialogActions>
          <Button onClick={() => close()}>{buttons.cancel()}</Button>
          <Button variant="primary" type="submit">
            {texts.ok()}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

const selectAll = (input: HTMLInputElement | null) => input?.select();

export const choose = <Value,>(options: Choosing<Value>) =>
  showDialog<Value>((close) => <ChoiceDialog {...options} close={close} />);

export const ask: Shell["ask"] = (options) =>
  showDialog<string>((close) => <TextDialog {...options} close={close} />);
