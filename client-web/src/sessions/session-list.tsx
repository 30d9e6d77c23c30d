import { type SessionSummary, titleOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/sessions";
import { folderName, hrefOf, sessionHref, useApp, useRoute } from "../app/index.ts";
import { Failed, IconButton, List, ListRow, Loading, useStore } from "../ui/index.ts";
import { listFailure, readList, sessionList } from "./live-list.ts";
import { SessionMenu, Status, groupsOf, isBegun } from "./rows.tsx";

const MAX_GROUPS = 12;
/** Shared among the projects, so that a lone one is not cut short. */
const ROWS = 24;
const MIN_ROWS_EACH = 5;

interface GroupProps {
  project: string | undefined;
  sessions: SessionSummary[];
  limit: number;
}

function Group({ project, sessions, limit }: GroupProps) {
  const app = useApp();
  const [, currentId] = useRoute().path;
  const name = project ? folderName(project) : texts.waiting();
  const shown = sessions.filter(({ id }, index) => index < limit || id === currentId);
  return (
    <div class="sessions-group">
      <div class="sessions-heading row">
        <span class="grow truncate" title={project}>
          {name}
        </span>
        {project && (
          <IconButton
            small
            icon="plus"
            label={texts.newIn({ project: name })}
            onClick={() => app.newSession(project)}
          />
        )}
      </div>
      <List label={name}>
        {shown.map((session) => (
          <ListRow
            key={session.id}
            href={sessionHref(session.id)}
            current={session.id === currentId}
            title={titleOf(session)}
            detail={!project && folderName(session.workspace)}
            meta={<Status session={session} />}
            actions={<SessionMenu session={session} />}
          />
        ))}
        {shown.length < sessions.length && (
          <ListRow
            href={hrefOf(["sessions"], { project })}
            title={<span class="faint small">{texts.showAll()}</span>}
          />
        )}
      </List>
    </div>
  );
}

export function SessionList() {
  const app = useApp();
  const [, currentId] = useRoute().path;
  const all = useStore(sessionList);
  const failure = useStore(listFailure);
  if (!all) return failure ? <Failed error={failure} onRetry={() => readList(app)} /> : <Loading />;
  const groups = groupsOf(
    all.filter((each) => !each.archived && (isBegun(each) || each.id === currentId)),
  );
  if (groups.length === 0) return <p class="sessions-none faint small">{texts.none()}</p>;
  const limit = Math.max(MIN_ROWS_EACH, Math.floor(ROWS / groups.length));
  return (
    <>
      {groups.slice(0, MAX_GROUPS).map(([project, sessions]) => (
        <Group
          key={project ?? ""}
          project={project}
          sessions={sessions}
          limit={project ? limit : ROWS}
        />
      ))}
    </>
  );
}
