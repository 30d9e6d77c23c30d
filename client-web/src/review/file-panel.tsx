// A file of the workspace, to read.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { type Result, relativeTo } from "#protocol/core";
import { texts } from "#protocol/messages/app/review-panel";
import {
  Loaded,
  sessionHref,
  showPanel,
  useRequest,
  useRoute,
  useSession,
  useSessionEvent,
} from "../app/index.ts";
import { LineCode, useColours } from "../content/diff-code.tsx";
import { CopyButton } from "../content/index.ts";
import { Callout, Empty, Form, IconButton, List, ListRow, TextField } from "../ui/index.ts";
import { PathName } from "./file-card.tsx";
import { linesOfText } from "./gaps.ts";
import { openFile } from "./open-file.ts";
import { Picture } from "./picture.tsx";
import "./review.css";

/** Only the block in sight and its neighbours are coloured, so a file's length costs nothing. */
const BLOCK_LINES = 100;

function Lines({ path, text, line }: { path: string; text: string; line?: number }) {
  const lines = useMemo(() => linesOfText(text), [text]);
  const list = useRef<VirtualizerHandle>(null);
  const [block, setBlock] = useState(0);
  const start = Math.max(0, block - 1) * BLOCK_LINES;
  const colours = useColours(lines.slice(start, (block + 2) * BLOCK_LINES), path);
  useEffect(() => {
    if (line) list.current?.scrollToIndex(Math.min(line, lines.length) - 1, { align: "center" });
  }, [line]);
  const follow = (offset: number) =>
    setBlock(Math.floor((list.current?.findItemIndex(offset) ?? 0) / BLOCK_LINES));
  return (
    <>
      {line && line > lines.length && (
        <div class="review-unshown small">
          <Callout>{texts.noSuchLine({ line, count: lines.length })}</Callout>
        </div>
      )}
      <div class="review-scroller review-source" role="region" aria-label={path} tabIndex={0}>
        <Virtualizer ref={list} data={lines} onScroll={follow}>
          {(code: string, index: number) => (
            <div key={index} class="diff-line" aria-current={index + 1 === line || undefined}>
              <span class="diff-number">{index + 1}</span>
              <LineCode text={code} colours={colours?.[index - start]} />
            </div>
          )}
        </Virtualizer>
      </div>
    </>
  );
}

function Content(props: { path: string; line?: number; content: Result<"file/read"> }) {
  const { path, line, content } = props;
  if (content.text) return <Lines path={path} line={line} text={content.text} />;
  if (content.image) return <Picture content={content} label={texts.image()} />;
  const title = content.text === "" ? texts.emptyFile() : texts.binary({ size: content.size });
  return <Empty icon="file" title={title} hint={texts.findAnother()} />;
}

function FileView({ path, line }: { path: string; line?: number }) {
  const context = useSession();
  const { app, client, session, sessionId } = context;
  const request = useRequest(
    () => client.persist("file/read", { sessionId, env: app.env, path }),
    [sessionId, path],
  );
  useSessionEvent(["changes.recorded", "changes.restored", "shell.completed"], request.reload);
  return (
    <>
      <div class="review-summary row">
        <PathName path={relativeTo(session.state.workspace, path)} />
        <span class="grow" />
        <span class="review-verdicts">
          <CopyButton text={path} label={texts.copyPath()} />
          <IconButton small icon="refresh" label={texts.readAgain()} onClick={request.reload} />
          <IconButton
            small
            icon="search"
            label={texts.findFile()}
            onClick={() => showPanel(context, "file")}
          />
        </span>
      </div>
      <Loaded request={request}>
        {(content) => <Content path={path} line={line} content={content} />}
      </Loaded>
    </>
  );
}

function Finder() {
  const context = useSession();
  const { app, client, session, sessionId } = context;
  const [query, setQuery] = useState("");
  const field = useRef<HTMLInputElement>(null);
  async function search() {
    const asked = { cwd: session.state.workspace, env: app.env, query, limit: 50 };
    const { paths } = await client.persist("files/search", asked);
    return paths.filter((path) => !path.endsWith("/"));
  }
  const request = useRequest(search, [query]);
  // Those of the last query stay in sight meanwhile, so that the list does not flicker.
  const shown = useRef(request.value);
  shown.current = request.value ?? shown.current;
  useEffect(() => {
    // The focus is nowhere if the button that led here has gone.
    if (document.activeElement === document.body) field.current?.focus();
  }, []);
  return (
    <div class="review-scroller review-finder stack">
      <Form onSubmit={async () => query && openFile(context, (await search())[0] ?? query)}>
        <TextField
          label={texts.findFile()}
          hideLabel
          type="search"
          placeholder={texts.findFile()}
          value={query}
          onInput={setQuery}
          inputRef={field}
        />
      </Form>
      <Loaded request={{ ...request, value: shown.current }}>
        {(paths) =>
          paths.length === 0 ? (
            <Empty icon="search" title={texts.noFile()} hint={texts.noFileHint()} />
          ) : (
            <List>
              {paths.map((path) => (
                <ListRow
                  key={path}
                  icon="file"
                  title={<PathName path={path} />}
                  href={sessionHref(sessionId, "file", { path })}
                />
              ))}
            </List>
          )
        }
      </Loaded>
    </div>
  );
}

export function FilePanel() {
  const { path, line } = useRoute().query;
  const number = /^[1-9]\d*$/.test(line ?? "") ? Number(line) : undefined;
  return <div class="review">{path ? <FileView path={path} line={number} /> : <Finder />}</div>;
}
