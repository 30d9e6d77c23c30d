// A form that takes a provider's key, has the daemon try it, and saves it.
//
// `KeyForm` takes `provider` (a name from `auth/list`), `onSaved`, and optionally `autofocus` and
// `children` (more buttons). A key that is refused stays in the field, with the reason under it.
// `onSaved` gets a `SavedKey`; give that to `KeyOutcome`, which says where the key went, with any
// warnings. Give the form `key={provider}` if the provider can change, so that a typed key is not
// sent to another.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Result, messageOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/first-run";
import { keyStoreTexts } from "#protocol/messages/common/key-store";
import { useApp } from "../app/index.ts";
import { Button, Callout, Form, Spinner, TextField } from "../ui/index.ts";

export type SavedKey = Result<"auth/save"> & { provider: string };

interface Props {
  provider: string;
  onSaved: (saved: SavedKey) => unknown;
  autofocus?: boolean;
  children?: ComponentChildren;
}

export function KeyForm({ provider, onSaved, autofocus, children }: Props) {
  const { client, env } = useApp();
  const [key, setKey] = useState("");
  const [refusal, setRefusal] = useState<string>();
  const [isTrying, setTrying] = useState(false);

  async function submit() {
    if (isTrying) return;
    if (!key.trim()) return setRefusal(texts.noKeyTyped());
    setRefusal(undefined);
    setTrying(true);
    const saved = await client
      .request("auth/save", { provider, key, env })
      .catch((error: unknown) => setRefusal(messageOf(error)));
    setTrying(false);
    if (!saved) return;
    setKey("");
    await onSaved({ ...saved, provider });
  }
  return (
    <Form onSubmit={submit}>
      <TextField
        type="password"
        mono
        autofocus={autofocus}
        label={texts.key({ provider })}
        hint={isTrying ? keyStoreTexts.trying({ provider }) : texts.keyHint({ provider })}
        error={refusal}
        value={key}
        onInput={setKey}
      />
      <div class="ask-actions row wrap">
        {children}
        <Button variant="primary" type="submit" aria-busy={isTrying || undefined}>
          {isTrying && <Spinner />}
          {texts.saveKey()}
        </Button>
      </div>
    </Form>
  );
}

export const KeyOutcome = ({ provider, inKeyStore, path, warnings }: SavedKey) => (
  <div class="stack" role="status">
    <Callout tone="success">
      {inKeyStore
        ? keyStoreTexts.savedInKeyStore({ provider })
        : texts.savedInFile({ provider, path })}
    </Callout>
    {warnings.map((warning) => (
      <Callout key={warning} tone="warning">
        {warning}
      </Callout>
    ))}
  </div>
);
