import { type SessionSummary, titleOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/sessions";
import { folderName, sessionHref, useRoute } from "../app/index.ts";
import { Dot, List, ListRow, Loading, useStore } from "../ui/index.ts";
import { sessionList } from "./live-list.ts";
import "./sessions.css";

const tones = { running: "accent", waiting: "warning", interrupted: "danger" } as const;

const Status = ({ status }: Pick<SessionSummary, "status">) =>
  status === "idle" ? null : <Dot tone={tones[status]} label={texts[status]()} />;

export function SessionList() {
  const [, currentId] = useRoute().path;
  const all = useStore(sessionList);
  if (!all) return <Loading />;
  const shown = all.filter(({ id, title }) => title || id === currentId);
  if (shown.length === 0) return <p class="sessions-heading">{texts.none()}</p>;
  return (
    <>
      {[...Map.groupBy(shown, ({ workspace }) => workspace)].map(([workspace, sessions]) => (
        <div key={workspace}>
          <p class="sessions-heading truncate" title={workspace}>
            {folderName(workspace)}
          </p>
          <List label={folderName(workspace)}>
            {sessions.map((session) => (
              <ListRow
                key={session.id}
                href={sessionHref(session.id)}
                current={session.id === currentId}
                title={titleOf(session)}
                meta={<Status status={session.status} />}
              />
            ))}
          </List>
        </div>
      ))}
    </>
  );
}
