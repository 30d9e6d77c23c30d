import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import {
  type Mode,
  confirmedMode,
  messageOf,
  modeChoices,
  withSlashCommands,
} from "#protocol/core";
import { words } from "#protocol/messages/app/work";
import { buttons } from "#protocol/messages/common/buttons";
import { heads } from "#protocol/messages/common/heads";
import { useApp } from "../app/index.ts";
import {
  Button,
  Callout,
  Dialog,
  DialogActions,
  Form,
  Icon,
  Select,
  Spinner,
} from "../ui/index.ts";
import "./work.css";

/** A form's values, and the props that tie a text field to one of them. */
export function useFields<Fields extends object>(initial: Fields) {
  const [values, setValues] = useState(initial);
  const change = (changes: Partial<Fields>) => setValues((now) => ({ ...now, ...changes }));
  const bind = <Name extends keyof Fields>(name: Name) => ({
    value: values[name],
    onInput: (value: string) => setValues((now) => ({ ...now, [name]: value })),
  });
  return { values, change, bind };
}

interface FormDialogProps {
  title: string;
  /** The main button. Without it, there is only a way out. */
  action?: string;
  danger?: boolean;
  wide?: boolean;
  /** The dialog closes when this succeeds. A failure is shown in it, and what was typed stays. */
  onSubmit: () => Promise<unknown>;
  close: () => void;
  children: ComponentChildren;
}

export function FormDialog(props: FormDialogProps) {
  const { title, action, danger, wide, onSubmit, close, children } = props;
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const app = useApp();
  /** The work goes on if the user leaves, and its failure must still be told. */
  const isOpen = useRef(true);
  function leave() {
    isOpen.current = false;
    close();
  }
  async function submit() {
    if (isBusy || !action) return;
    setBusy(true);
    setFailure(undefined);
    try {
      await onSubmit();
      leave();
    } catch (error) {
      const message = withSlashCommands(messageOf(error));
      if (isOpen.current) setFailure(message);
      else app.notify(message, "danger");
    } finally {
      setBusy(false);
    }
  }
  return (
    <Dialog title={title} wide={wide} onClose={leave}>
      <Form onSubmit={submit}>
        <div class="stack" onInput={() => setFailure(undefined)}>
          {children}
        </div>
        {failure && (
          <div role="alert">
            <Callout tone="danger">{failure}</Callout>
          </div>
        )}
        <DialogActions>
          <Button onClick={leave}>{buttons.cancel()}</Button>
          {action && (
            <Button variant={danger ? "danger" : "primary"} type="submit" aria-busy={isBusy}>
              {isBusy && <Spinner />}
              {action}
            </Button>
          )}
        </DialogActions>
      </Form>
    </Dialog>
  );
}

export const MoreOptions = ({ children }: { children: ComponentChildren }) => (
  <details class="work-fold">
    <summary class="row muted small">
      <Icon name="chevronRight" size={14} />
      {words.moreOptions()}
    </summary>
    <div class="stack work-options">{children}</div>
  </details>
);

/** Full Access is confirmed as it is picked. */
export function ModeField(props: { value?: Mode; onChange: (mode?: Mode) => void }) {
  const app = useApp();
  const { value, onChange } = props;
  return (
    <Select<Mode | "">
      label={heads.mode()}
      hint={modeChoices.find((choice) => choice.value === value)?.detail}
      value={value ?? ""}
      options={[{ value: "", label: words.defaultMode() }, ...modeChoices]}
      onChange={async (mode) =>
        onChange(mode ? ((await confirmedMode(app, mode)) ?? value) : undefined)
      }
    />
  );
}
