import { useState } from "preact/hooks";
import { runControls } from "#protocol/actions/agents";
import { runWorkflow } from "#protocol/actions/folder-commands";
import { type WorkflowRun, ago, isFinished, oneLine, shortened } from "#protocol/core";
import { texts } from "#protocol/messages/app/agents";
import { words } from "#protocol/messages/app/work";
import { type AgentNode, phasesOf, progressOf, watchTasks } from "#protocol/view/tasks";
import { type Context, Loaded, useRequest, useSession } from "../app/index.ts";
import { Output } from "../conversation/fold.tsx";
import {
  Badge,
  Callout,
  Icon,
  IconButton,
  List,
  Select,
  TextField,
  showDialog,
} from "../ui/index.ts";
import { FormDialog, useFields } from "../work/form-dialog.tsx";
import { useLive } from "../work/live.ts";
import { Paged, TaskState } from "../work/parts.tsx";
import { AgentRow } from "./agent-row.tsx";

const MAX_RESULT_LENGTH = 20_000;

interface RunProps {
  run: WorkflowRun;
  /** By continuation id. */
  agents: Map<string | undefined, AgentNode>;
}

function Calls({ run: { task }, agents }: RunProps) {
  const { client, session } = useSession();
  const request = useLive(
    () => client.persist("workflow/show", { runId: task.id }),
    [task.id],
    (onChange) => watchTasks(session, onChange),
  );
  const { result, error } = request.value?.run ?? {};
  const text = typeof result === "string" ? result : JSON.stringify(result, null, 2);
  return (
    <div class="workflow-body stack">
      <Loaded request={request}>
        {({ calls }) =>
          calls.length === 0 ? (
            <p class="faint small">{texts.noCalls()}</p>
          ) : (
            phasesOf(calls).map(({ phase, tasks }) => (
              <div key={phase}>
                <p class="row small">
                  {phase && <strong class="truncate">{oneLine(phase)}</strong>}
                  <span class="faint">{progressOf(tasks)}</span>
                </p>
                <div class="agent-branch">
                  <List label={phase}>
                    <Paged items={tasks}>
                      {(call) => (
                        <AgentRow
                          key={call.id}
                          task={call}
                          agent={agents.get(call.continuation?.continuationId)}
                        />
                      )}
                    </Paged>
                  </List>
                </div>
              </div>
            ))
          )
        }
      </Loaded>
      {error && <Callout tone={task.status === "failed" ? "danger" : "muted"}>{error}</Callout>}
      {text && <Output text={shortened(text, MAX_RESULT_LENGTH)} />}
    </div>
  );
}

export function Run({ startsOpen, ...props }: RunProps & { startsOpen: boolean }) {
  const { run } = props;
  const { task } = run;
  const [isOpen, setOpen] = useState(startsOpen);
  const { stop, pause, resume } = runControls(useSession());
  const buttons = [
    { icon: "pause", label: words.pause(), ...pause },
    { icon: "play", label: words.resume(), ...resume },
    { icon: "stop", label: words.stop(), ...stop },
  ] as const;
  return (
    <div class="workflow card" role="group" aria-label={oneLine(task.description)}>
      <div class="workflow-head row">
        <button
          type="button"
          class="grow row"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <Icon name={isOpen ? "chevronDown" : "chevronRight"} />
          <strong class="truncate">{oneLine(task.description)}</strong>
          <span class="work-aside grow truncate faint small">{ago(task.createdAt)}</span>
        </button>
        {run.paused && !isFinished(task.status) ? (
          <Badge tone="warning">{words.paused()}</Badge>
        ) : (
          <TaskState task={task} />
        )}
        {buttons
          .filter(({ when }) => when(run))
          .map((button) => (
            <IconButton
              small
              icon={button.icon}
              label={button.label}
              onClick={() => button.run(run)}
            />
          ))}
      </div>
      {isOpen && <Calls {...props} />}
    </div>
  );
}

function StartDialog({ context, close }: { context: Context; close: () => void }) {
  const { app, client, sessionId } = context;
  const request = useRequest(
    () => client.persist("workflow/list", { ...app.folderParams, sessionId }),
    [],
  );
  const { values, change, bind } = useFields({ name: "", args: "" });
  const name = values.name || request.value?.saved[0]?.name;
  return (
    <FormDialog
      title={texts.runWorkflow()}
      action={name && texts.run()}
      close={close}
      onSubmit={() => runWorkflow(context, name ?? "", values.args.trim())}
    >
      <Loaded request={request}>
        {({ saved }) =>
          name ? (
            <>
              <Select
                label={texts.workflow()}
                value={name}
                options={saved.map((each) => ({ value: each.name, label: each.name }))}
                onChange={(picked) => change({ name: picked })}
              />
              <TextField
                label={texts.arguments()}
                hint={texts.argumentsHint()}
                rows={3}
                mono
                {...bind("args")}
              />
            </>
          ) : (
            <p class="muted">{texts.noneSaved()}</p>
          )
        }
      </Loaded>
    </FormDialog>
  );
}

export const startWorkflow = (context: Context) =>
  void showDialog((close) => <StartDialog context={context} close={() => close()} />);
