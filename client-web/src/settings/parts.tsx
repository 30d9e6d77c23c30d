// What the sections share.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Shell, confirm, messageOf, withSlashCommands } from "#protocol/core";
import { texts } from "#protocol/messages/app/settings";
import { buttons } from "#protocol/messages/common/buttons";
import {
  Button,
  Callout,
  Dialog,
  DialogActions,
  Form,
  Menu,
  type MenuItem,
  Spinner,
  Switch,
} from "../ui/index.ts";
import { changing } from "./context.ts";

export const Problems = ({ of }: { of: string[] }) => (
  <>
    {of.map((problem) => (
      <Callout key={problem} tone="warning">
        {withSlashCommands(problem)}
      </Callout>
    ))}
  </>
);

/** In place of a list that has no items. */
export const None = ({ children }: { children: string }) => (
  <p class="card muted settings-none">{children}</p>
);

interface ItemProps {
  name: string;
  badges?: ComponentChildren;
  detail?: string;
  actions?: ComponentChildren;
  /** False stands for an item that does not apply. */
  menu?: (MenuItem | false)[];
  toggle?: { checked: boolean; set: (on: boolean) => Promise<unknown> };
  children?: ComponentChildren;
}

/** An item of a boxed list. Unlike a `ListRow`, its text wraps and more can go under it. */
export function Item({ name, badges, detail, actions, menu = [], toggle, children }: ItemProps) {
  const items = menu.filter((item) => item !== false);
  return (
    <li class="settings-item stack">
      <div class="row">
        <div class="grow">
          <div class="row wrap">
            <span class="settings-name verbatim">{name}</span>
            {badges}
          </div>
          {detail && <p class="settings-detail faint small verbatim">{detail}</p>}
        </div>
        {actions}
        {items.length > 0 && <Menu small label={texts.actionsOf({ name })} items={items} />}
        {toggle && (
          <Switch
            label={name}
            hideLabel
            checked={toggle.checked}
            onChange={(on) => changing(toggle.set(on))}
          />
        )}
      </div>
      {children}
    </li>
  );
}

/** A menu's item that asks first. */
export const removal = (
  app: Shell,
  { name, body }: { name: string; body?: string },
  remove: () => Promise<unknown>,
): MenuItem => ({
  label: texts.remove(),
  icon: "trash",
  danger: true,
  async run() {
    if (await confirm(app, { title: texts.removeTitle({ name }), body, action: texts.remove() }))
      await changing(remove());
  },
});

interface Submitting {
  action: string;
  submit: () => Promise<unknown>;
  onDone: () => void;
  onCancel: () => unknown;
  children: ComponentChildren;
}

/** A form that stays, with all that was typed, if the daemon refuses it. */
export function ChangeForm({ action, submit, onDone, onCancel, children }: Submitting) {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  async function onSubmit() {
    if (isBusy) return;
    setBusy(true);
    setError(undefined);
    await changing(submit()).then(onDone, (fault: unknown) => setError(messageOf(fault)));
    setBusy(false);
  }
  return (
    <Form onSubmit={onSubmit}>
      {children}
      {error && (
        <div role="alert">
          <Callout tone="danger">{error}</Callout>
        </div>
      )}
      <DialogActions>
        <Button onClick={onCancel}>{buttons.cancel()}</Button>
        <Button variant="primary" type="submit">
          {isBusy && <Spinner />}
          {action}
        </Button>
      </DialogActions>
    </Form>
  );
}

export const FormDialog = ({
  title,
  close,
  ...form
}: Omit<Submitting, "onDone" | "onCancel"> & { title: string; close: () => void }) => (
  <Dialog title={title} onClose={() => close()}>
    <ChangeForm {...form} onDone={() => close()} onCancel={() => close()} />
  </Dialog>
);
