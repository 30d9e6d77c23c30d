// A form that takes a provider's key, has the daemon try it, and saves it.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Result, messageOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/first-run";
import { keyStoreTexts } from "#protocol/messages/common/key-store";
import { useApp } from "../app/index.ts";
import { Button, Callout, Form, Spinner, TextField } from "../ui/index.ts";

export type SavedKey = Result<"auth/save"> & { provider: string };

interface Props {
  /** If it can change, make it the `key` too, so that a typed key is not sent to another. */
  provider: string;
  onSaved: (saved: SavedKey) => unknown;
  autofocus?: boolean;
  /** More buttons. */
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

export const whereSaved = ({ provider, inKeyStore, path }: SavedKey) =>
  inKeyStore ? keyStoreTexts.savedInKeyStore({ provider }) : texts.savedInFile({ provider, path });

export const KeyOutcome = (saved: SavedKey) => (
  <div class="stack" role="status">
    <Callout tone="success">{whereSaved(saved)}</Callout>
    {saved.warnings.map((warning) => (
      <Callout key={warning} tone="warning">
        {warning}
      </Callout>
    ))}
  </div>
);
