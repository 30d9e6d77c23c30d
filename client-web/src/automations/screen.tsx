import { type Automation, confirm, oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/automations";
import { texts as ui } from "#protocol/messages/app/ui";
import { words } from "#protocol/messages/app/work";
import { names } from "#protocol/messages/app/work-names";
import { sessionStatuses } from "#protocol/messages/common/states/session";
import { turnStatuses } from "#protocol/messages/common/states/turn";
import { scheduleText } from "#protocol/view/schedule";
import { Loaded, Screen, folderName, sessionHref, useApp } from "../app/index.ts";
import {
  Badge,
  Button,
  Callout,
  Empty,
  Icon,
  IconButton,
  List,
  ListRow,
  Menu,
  useStore,
} from "../ui/index.ts";
import { listChanges, useLive } from "../work/live.ts";
import { editAutomation, localZone, saveWarnings } from "./form.tsx";
import "./automations.css";

type Run = NonNullable<Automation["lastRun"]>;

const timeOf = (at: number) =>
  new Date(at).toLocaleString(document.documentElement.lang || undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });

function RunRow({
  run: { startedAt, sessionId, status },
  isRunning,
}: {
  run: Run;
  isRunning?: boolean;
}) {
  const outcome = isRunning ? (
    <Badge tone="accent">{sessionStatuses.running()}</Badge>
  ) : status === "success" ? (
    <Badge tone="success">{texts.succeeded()}</Badge>
  ) : (
    <Badge tone={status === "failed" ? "danger" : "warning"}>
      {!sessionId
        ? texts.couldNotStart()
        : status
          ? turnStatuses[status]()
          : sessionStatuses.interrupted()}
    </Badge>
  );
  return (
    <ListRow
      icon="comment"
      title={timeOf(startedAt)}
      meta={outcome}
      href={sessionId && sessionHref(sessionId)}
    />
  );
}

function Runs({ automation: { lastRun, earlierRuns = [], running } }: { automation: Automation }) {
  if (!lastRun) return <p class="faint small">{texts.noRuns()}</p>;
  return (
    <div>
      <List label={texts.runs()}>
        <RunRow run={lastRun} isRunning={running} />
      </List>
      {earlierRuns.length > 0 && (
        <details class="work-fold">
          <summary class="row muted small">
            <Icon name="chevronRight" size={14} />
            {texts.earlierRuns({ count: earlierRuns.length })}
          </summary>
          <List>
            {earlierRuns.map((run) => (
              <RunRow key={run.startedAt} run={run} />
            ))}
          </List>
        </details>
      )}
    </div>
  );
}

function Card({ automation }: { automation: Automation }) {
  const app = useApp();
  const {
    id,
    prompt,
    cron,
    timeZone: zone = localZone(),
    cwd,
    settings,
    paused,
    running,
    nextRunAt,
  } = automation;
  const name = oneLine(automation.name);
  const schedule = scheduleText(cron);
  async function remove() {
    const question = {
      title: texts.deleteTitle({ name }),
      body: texts.deleteBody(),
      action: texts.delete(),
    };
    if (await confirm(app, question)) await app.client.request("automation/remove", { id });
  }
  const facts = [
    zone === localZone() ? schedule : texts.inZone({ schedule, zone }),
    !paused && (nextRunAt ? texts.next({ time: timeOf(nextRunAt) }) : texts.never()),
    folderName(cwd),
    settings.mode,
  ];
  return (
    <li class="automation card stack">
      <div class="row">
        <h2 class="truncate">{name}</h2>
        {paused && <Badge>{words.paused()}</Badge>}
        <span class="grow" />
        <Button
          small
          icon="play"
          disabled={running}
          onClick={() => app.client.request("automation/run", { id })}
        >
          {texts.runNow()}
        </Button>
        <Menu
          small
          label={words.actionsFor({ name })}
          items={[
            { label: texts.edit(), icon: "pencil", run: () => editAutomation(automation) },
            {
              label: paused ? words.resume() : words.pause(),
              icon: paused ? "play" : "pause",
              run: () => app.client.request("automation/pause", { id, paused: !paused }),
            },
            { label: texts.delete(), icon: "trash", danger: true, run: remove },
          ]}
        />
      </div>
      <p class="muted verbatim">{oneLine(prompt, 240)}</p>
      <p class="faint small">{facts.filter(Boolean).join(" · ")}</p>
      <Runs automation={automation} />
    </li>
  );
}

export function AutomationsScreen() {
  const { client } = useApp();
  const request = useLive(
    () => client.persist("automation/list", { watch: true }),
    [],
    listChanges(client, "automations"),
  );
  const warnings = useStore(saveWarnings);
  const dismiss = (
    <IconButton small icon="close" label={ui.dismiss()} onClick={() => saveWarnings.set([])} />
  );
  const create = (
    <Button small variant="primary" icon="plus" onClick={() => editAutomation()}>
      {names.newAutomation()}
    </Button>
  );
  return (
    <Screen title={names.automations()} actions={create}>
      {warnings.length > 0 && (
        <div role="alert">
          <Callout tone="warning" actions={dismiss}>
            {warnings.join("\n")}
          </Callout>
        </div>
      )}
      <Loaded request={request}>
        {({ automations }) =>
          automations.length === 0 ? (
            <Empty icon="clock" title={texts.none()} hint={texts.noneHint()} />
          ) : (
            <ul class="stack">
              {automations.map((automation) => (
                <Card key={automation.id} automation={automation} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Screen>
  );
}
