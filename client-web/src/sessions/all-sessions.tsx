import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Virtualizer } from "virtua";
import { type SessionSummary, ago, messageOf, oneLine, titleOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/all-sessions";
import { texts as shared } from "#protocol/messages/app/sessions";
import {
  type Route,
  Screen,
  folderName,
  hrefOf,
  sessionHref,
  useApp,
  useRoute,
} from "../app/index.ts";
import {
  Badge,
  Button,
  Callout,
  Empty,
  Failed,
  Form,
  Loading,
  Segmented,
  Select,
  TextField,
  useStore,
} from "../ui/index.ts";
import { isListWhole, listFailure, readList, readWholeList, sessionList } from "./live-list.ts";
import { SessionMenu, Status, groupsOf, isBegun } from "./rows.tsx";
import { Marked, hasWords, useTranscriptHits, wordsOf } from "./search.tsx";

const ROW_PX = 40;

interface Found {
  session: SessionSummary;
  detail?: string;
  /** The address's query that leads to the message. */
  place?: Route["query"];
}
type Row = Found | { heading: string; path?: string };

const hrefTo = ({ session, place }: Found) => sessionHref(session.id, undefined, place);

function SessionRow({ session, detail, place, words }: Found & { words: string[] }) {
  return (
    <div class="list-row">
      <a class="list-row-main" href={hrefTo({ session, place })}>
        <span class="list-row-text">
          <span class="truncate">
            <Marked text={titleOf(session)} words={words} />
          </span>
          {detail && (
            <span class="sessions-detail faint small">
              <Marked text={detail} words={words} />
            </span>
          )}
        </span>
        <span class="list-row-meta">
          {session.scheduled && <Badge>{texts.scheduled()}</Badge>}
          {session.archived && <Badge>{texts.archived()}</Badge>}
          <Status session={session} />
          {ago(session.updatedAt)}
        </span>
      </a>
      <span class="list-row-actions">
        <SessionMenu session={session} />
      </span>
    </div>
  );
}

/** Only the rows in sight exist. */
function Rows({ rows, words }: { rows: Row[]; words: string[] }) {
  return (
    <Virtualizer data={rows} itemSize={ROW_PX}>
      {(row: Row) =>
        "heading" in row ? (
          <h2 key={row.path ?? row.heading} class="sessions-project row">
            <span class="truncate">{row.heading}</span>
            {row.path && <span class="grow truncate faint small">{row.path}</span>}
          </h2>
        ) : (
          <SessionRow key={row.session.id} {...row} words={words} />
        )
      }
    </Virtualizer>
  );
}

function Nothing({ isSearch, isArchive }: { isSearch: boolean; isArchive: boolean }) {
  const app = useApp();
  if (isSearch) return <Empty icon="search" title={texts.noMatch()} hint={texts.noMatchHint()} />;
  if (isArchive)
    return <Empty icon="archive" title={texts.noneArchived()} hint={texts.noneArchivedHint()} />;
  return (
    <Empty icon="comment" title={texts.none()} hint={texts.noneHint()}>
      <Button onClick={() => app.newSession()}>{texts.newSession()}</Button>
    </Empty>
  );
}

const rowsByProject = (sessions: SessionSummary[]): Row[] =>
  groupsOf(sessions).flatMap(([path, group]) => [
    { heading: path ? folderName(path) : shared.waiting(), path },
    ...group.map((session) => ({
      session,
      detail: path ? undefined : folderName(session.workspace),
    })),
  ]);

/** The search and the filters are in the address, so that Back returns to them. */
export function AllSessions() {
  const app = useApp();
  const { query: filters } = useRoute();
  const { q: query = "", project, shown = "active" } = filters;
  const filter = (changes: Route["query"]) =>
    app.go(hrefOf(["sessions"], { ...filters, ...changes }), { replace: true });
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    void readWholeList(app);
    if (matchMedia("(pointer: fine)").matches) field.current?.focus();
  }, []);
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [filters]);

  const all = useStore(sessionList);
  const isWhole = useStore(isListWhole);
  const failure = useStore(listFailure);
  const hits = useTranscriptHits(query.trim(), project);
  const words = wordsOf(query);
  const isArchive = shown === "archived";
  const { rows, projects } = useMemo(() => {
    const begun = all?.filter(isBegun) ?? [];
    // A search also finds what was archived, since that is how it is found again.
    const inScope = begun.filter(
      ({ archived, workspace }) =>
        (!project || workspace === project) &&
        (archived === isArchive || (archived && words.length > 0)),
    );
    const named = inScope.filter((session) => hasWords(session.title, words));
    const rest = new Map(inScope.map((session) => [session.id, session]));
    for (const { id } of named) rest.delete(id);
    const said = (hits.value ?? []).flatMap(({ sessionId, snippet, seq }) => {
      const session = rest.get(sessionId);
      const place = { find: words.find((word) => hasWords(snippet, [word])), at: String(seq) };
      return session ? { session, detail: oneLine(snippet), place } : [];
    });
    const heading = said.length > 0 ? [{ heading: texts.inTranscripts() }] : [];
    return {
      rows: [...rowsByProject(named), ...heading, ...said],
      projects: [...new Set([project ?? [], begun.map(({ workspace }) => workspace)].flat())],
    };
  }, [all, hits.value, filters]);

  const found = rows.filter((row) => "session" in row);
  const isSearching = words.length > 0 && hits.isLoading;
  const namesakes = Map.groupBy(projects, folderName);
  const options = projects
    .map((path) => {
      const name = folderName(path);
      return { value: path, label: namesakes.get(name)?.length === 1 ? name : path };
    })
    .sort((a, b) => a.label.localeCompare(b.label));
  const count = (
    <span class="faint small" role="status">
      {isSearching ? texts.searching() : isWhole && texts.found({ count: found.length })}
    </span>
  );
  return (
    <Screen title={shared.all()} detail={count} fill>
      <Form class="sessions-filters row wrap" onSubmit={() => found[0] && app.go(hrefTo(found[0]))}>
        <TextField
          type="search"
          label={texts.search()}
          hideLabel
          placeholder={texts.search()}
          value={query}
          inputRef={field}
          onInput={(typed) => filter({ q: typed || undefined })}
        />
        <Select
          label={texts.project()}
          hideLabel
          value={project ?? ""}
          options={[{ value: "", label: texts.allProjects() }, ...options]}
          onChange={(path) => filter({ project: path || undefined })}
        />
        <Segmented
          label={texts.shown()}
          value={isArchive ? "archived" : "active"}
          options={[
            { value: "active", label: texts.active() },
            { value: "archived", label: texts.archived() },
          ]}
          onChange={(value) => filter({ shown: value })}
        />
      </Form>
      <div ref={scroller} class="sessions-all">
        {failure ? (
          <Failed error={failure} onRetry={() => readList(app)} />
        ) : rows.length > 0 ? (
          <Rows rows={rows} words={words} />
        ) : isSearching || !isWhole ? (
          <Loading />
        ) : (
          <Nothing isSearch={words.length > 0} isArchive={isArchive} />
        )}
        {hits.error !== undefined && <Callout tone="warning">{messageOf(hits.error)}</Callout>}
      </div>
    </Screen>
  );
}
