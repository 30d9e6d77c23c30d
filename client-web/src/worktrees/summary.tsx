// The card of one worktree: who works in it, how much it has changed, and what can be done.
import { enterWorktree } from "#protocol/actions/worktrees";
import { type Result, type SessionSummary, oneLine, titleOf } from "#protocol/core";
import { names } from "#protocol/messages/app/work-names";
import { texts } from "#protocol/messages/app/worktrees";
import { sessionStatuses } from "#protocol/messages/common/states/session";
import { terminalStatuses } from "#protocol/messages/common/states/terminal";
import { sessionHref, useApp } from "../app/index.ts";
import { DiffStat } from "../content/index.ts";
import { openShell, terminalHref } from "../terminals/tasks.ts";
import { Badge, Button, Facts, IconButton, List, ListRow } from "../ui/index.ts";
import { mergeWorktree } from "./merge.tsx";
import { removeWorktree } from "./remove.tsx";

const tones = {
  idle: "muted",
  running: "accent",
  waiting: "warning",
  interrupted: "danger",
} as const;

export const SessionState = ({ session: { status } }: { session: SessionSummary }) => (
  <Badge tone={tones[status]}>{sessionStatuses[status]()}</Badge>
);

export interface Attempt {
  worktree: Result<"worktree/show">;
  diff: Result<"worktree/diff">;
}

export function Summary({ worktree, diff, onRemoved }: Attempt & { onRemoved: () => void }) {
  const app = useApp();
  const { name, branch, path, kind, missing, sessions, terminals, unmerged, uncommitted } =
    worktree;
  const sum = (side: "added" | "removed") => diff.files.reduce((all, file) => all + file[side], 0);
  return (
    <section class="worktree-card card stack" aria-label={name}>
      <div class="row">
        <h2 class="truncate" title={path}>
          {name}
        </h2>
        {missing && <Badge tone="warning">{texts.folderMissing()}</Badge>}
        <span class="grow faint small truncate">
          {texts.files({ count: diff.files.length + diff.unlisted })}
        </span>
        <DiffStat added={sum("added")} removed={sum("removed")} />
      </div>
      <Facts
        facts={[
          [texts.branch(), branch],
          [texts.base(), diff.base],
          [texts.unmerged(), unmerged],
          [texts.uncommitted(), uncommitted.length],
        ]}
      />
      {sessions.length + terminals.length > 0 && (
        <List label={texts.workers()}>
          {sessions.map((session) => (
            <ListRow
              key={session.id}
              icon="comment"
              title={titleOf(session)}
              detail={session.model}
              meta={<SessionState session={session} />}
              href={sessionHref(session.id)}
            />
          ))}
          {terminals.map(({ id, title, status }) => (
            <ListRow
              key={id}
              icon="terminal"
              title={oneLine(title)}
              meta={terminalStatuses[status]()}
              href={terminalHref(undefined, id)}
            />
          ))}
        </List>
      )}
      <div class="worktree-actions row wrap">
        <Button small variant="primary" icon="merge" onClick={() => mergeWorktree(app, worktree)}>
          {texts.merge()}
        </Button>
        {!missing && (
          <Button small onClick={() => enterWorktree(app, worktree)}>
            {texts.openSession()}
          </Button>
        )}
        <span class="grow" />
        {!missing && (
          <IconButton
            small
            icon="terminal"
            label={names.newShell()}
            onClick={() => openShell(app, path)}
          />
        )}
        {kind === "orca" && (
          <IconButton
            small
            icon="trash"
            label={texts.remove()}
            onClick={() => removeWorktree(app, worktree, onRemoved)}
          />
        )}
      </div>
    </section>
  );
}
