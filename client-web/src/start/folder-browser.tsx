import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ago, messageOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/first-run";
import { useApp, useRequest } from "../app/index.ts";
import {
  Badge,
  Button,
  Form,
  IconButton,
  List,
  ListRow,
  Loading,
  TextField,
  moveFocus,
} from "../ui/index.ts";
import "./start.css";

const MAX_RECENT = 4;
const MAX_SHOWN = 200;

const inside = (path: string) => (/[\\/]$/.test(path) ? path : `${path}/`);

export function useProjects() {
  const { client } = useApp();
  return useRequest(() => client.persist("project/list", {}), []).value?.projects ?? [];
}

/** The field is the one source of truth: the list shows the folders that complete it. */
export function FolderBrowser({ onOpen }: { onOpen: (path: string) => unknown }) {
  const { client } = useApp();
  const recent = useProjects().slice(0, MAX_RECENT);
  const [typed, setTyped] = useState("~/");
  const [refusal, setRefusal] = useState<string>();
  const list = useRef<HTMLDivElement>(null);
  const [, base = "", start = ""] = /^(.*[\\/])?(.*)$/.exec(typed.trim()) ?? [];
  const browse = (path: string) => client.persist("folder/browse", { path });
  const { value: listing, error } = useRequest(() => browse(base), [base]);
  const field = useRef<HTMLInputElement>(null);
  // The end of a long path is what tells where one is.
  useLayoutEffect(() => {
    const input = field.current;
    if (input && input !== document.activeElement) input.scrollLeft = input.scrollWidth;
  }, [typed]);

  function type(text: string) {
    setTyped(text);
    setRefusal(undefined);
  }
  function enter(path: string) {
    type(inside(path));
    // The row that had the focus is about to go.
    list.current?.focus();
  }
  const open = () =>
    browse(typed.trim()).then(
      ({ path }) => onOpen(path),
      (cause: unknown) => setRefusal(messageOf(cause)),
    );

  const matches = (listing?.folders ?? []).filter(({ name }) =>
    start ? name.toLowerCase().startsWith(start.toLowerCase()) : !name.startsWith("."),
  );
  const note = error
    ? messageOf(error)
    : matches.length > MAX_SHOWN || listing?.truncated
      ? texts.moreFolders()
      : listing && matches.length === 0 && (start ? texts.noMatch() : texts.noFolders());
  return (
    <>
      <Form class="start-path row" onSubmit={open}>
        <IconButton
          variant="secondary"
          icon="arrowUp"
          label={texts.up()}
          disabled={!listing?.parent}
          onClick={() => listing?.parent && enter(listing.parent)}
        />
        <TextField
          label={texts.path()}
          hideLabel
          mono
          autofocus
          value={typed}
          inputRef={field}
          onInput={type}
          error={refusal}
        />
        <Button variant="primary" type="submit" disabled={!typed.trim()}>
          {texts.open()}
        </Button>
      </Form>
      <div ref={list} class="start-folders card" tabIndex={-1} onKeyDown={moveFocus}>
        {listing ? (
          <List label={texts.folders()}>
            {matches.slice(0, MAX_SHOWN).map(({ name, isRepository }) => (
              <ListRow
                key={name}
                icon="folder"
                title={name}
                meta={isRepository && <Badge>{texts.repository()}</Badge>}
                onClick={() => enter(inside(listing.path) + name)}
              />
            ))}
          </List>
        ) : (
          !error && <Loading />
        )}
        {note && <p class="faint small verbatim">{note}</p>}
      </div>
      {recent.length > 0 && (
        <>
          <p class="start-label">{texts.recent()}</p>
          <List label={texts.recent()} boxed>
            {recent.map(({ name, path, lastUsedAt }) => (
              <ListRow
                key={path}
                icon="clock"
                title={name}
                detail={path}
                meta={ago(lastUsedAt)}
                onClick={() => onOpen(path)}
              />
            ))}
          </List>
        </>
      )}
    </>
  );
}
