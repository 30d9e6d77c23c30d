import { useEffect, useRef, useState } from "preact/hooks";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { duration, statusOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/conversation";
import { folderName, useRoute, useSession } from "../app/index.ts";
import { IconButton, OrcaMark, Spinner, attempt, lazy, useStore } from "../ui/index.ts";
import { useFollowing } from "./following.ts";
import { Card } from "./item.tsx";
import { type Row, rowsOf } from "./rows.ts";
import { RunningCommands } from "./shell-card.tsx";
import "./conversation.css";

/** Earlier events are asked for once the top is this near. */
const NEAR_TOP_PX = 800;

const FindBar = lazy(async () => (await import("./find-bar.tsx")).FindBar);

const keys = new WeakMap<Row, number>();
let nextKey = 0;
const keyOf = (item: Row) => keys.get(item) ?? keys.set(item, nextKey++).get(item);

function Activity({ label, since }: { label: string; since: number }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <p class="item activity row small">
      <Spinner />
      <span class="truncate muted">{label}</span>
      <span class="faint">{duration(now - since)}</span>
    </p>
  );
}

const Welcome = ({ cwd }: { cwd: string }) => (
  <div class="welcome">
    <OrcaMark size={64} />
    <h2>{texts.welcome()}</h2>
    <p class="muted">{texts.welcomeHint({ folder: folderName(cwd) })}</p>
  </div>
);

/** The transcript of the session that it is in. Only the rows in sight exist. */
export function Conversation({ label = texts.conversation() }: { label?: string }) {
  const { session, sessionId } = useSession();
  useStore(session.frames);
  const isFollowing = useStore(session.isFollowing);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const search = useStore(session.search);
  useFollowing(scroller, session.isFollowing);
  // A hit in the list of all sessions leads to `?find=WORD&at=SEQ`.
  const { path, query } = useRoute();
  useEffect(() => {
    if (query.find && path[1] === sessionId)
      session.search.set({ text: query.find, seq: Number(query.at) || undefined });
  }, [query.find, query.at]);

  const { state, transcript } = session;
  const { items } = transcript;
  const rows = rowsOf(items);
  const first = useRef(items[0]);
  const hasChangedAtStart = first.current !== undefined && first.current !== items[0];
  first.current = items[0];

  function loadIfNearTop() {
    const box = scroller.current;
    if (!box?.clientHeight || box.scrollTop > NEAR_TOP_PX || !session.canLoadEarlier) return;
    // At first it is at the top only because it has yet to go to the end.
    const isShort = box.scrollHeight < box.clientHeight + NEAR_TOP_PX;
    if (isShort || !session.isFollowing.value) void attempt(() => session.loadEarlier());
  }
  useEffect(loadIfNearTop, [transcript.earlierSeq, isFollowing]);

  function reveal(row: Row) {
    const selector = `[data-row="${keyOf(row)}"]`;
    if (!scroller.current?.querySelector(selector)) list.current?.scrollToIndex(rows.indexOf(row));
    return selector;
  }
  const endsTurn = (index: number) => {
    // Notices and the user's own commands are no part of a turn's work.
    let next = rows[++index];
    while (next?.kind === "event" || next?.kind === "note") next = rows[++index];
    return next ? next.kind === "prompt" && !next.isSteering : !state.turn;
  };
  const isRunning = statusOf(state) === "running";
  return (
    <div class="conversation">
      {search && <FindBar rows={rows} scroller={scroller} reveal={reveal} />}
      <div ref={scroller} class="transcript" role="region" aria-label={label} tabIndex={0}>
        <div class="transcript-content">
          <Virtualizer
            ref={list}
            data={rows}
            scrollRef={scroller}
            shift={hasChangedAtStart}
            bufferSize={600}
            onScroll={loadIfNearTop}
          >
            {(row: Row, index: number) => (
              <div key={keyOf(row)} class="item" data-kind={row.kind} data-row={keyOf(row)}>
                <Card item={row} revision={row.revision} endsTurn={endsTurn(index)} />
              </div>
            )}
          </Virtualizer>
          <RunningCommands />
          {isRunning && state.turn && (
            <Activity label={session.activity} since={state.turn.startedAt} />
          )}
          {session.isUnused && items.every(({ kind }) => kind === "note") && (
            <Welcome cwd={state.cwd} />
          )}
        </div>
      </div>
      {!isFollowing && (
        <IconButton
          class="to-latest"
          icon="arrowDown"
          label={texts.latest()}
          onClick={() => session.showLatest()}
        />
      )}
      <p class="visually-hidden" role="status">
        {isRunning ? session.activity : state.lastTurn && !state.turn && texts.finished()}
      </p>
    </div>
  );
}
