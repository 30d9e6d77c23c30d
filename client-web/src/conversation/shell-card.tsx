// The user's own `!` commands.
import { useState } from "preact/hooks";
import { followScreen } from "#protocol/actions/screen";
import { type Payload, type TaskInfo, oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/conversation";
import { amounts } from "#protocol/messages/common/amounts";
import { workStatuses } from "#protocol/messages/common/states/work";
import { useRequest, useSession } from "../app/index.ts";
import { Button } from "../ui/index.ts";
import { Fold, ItemContext, Output } from "./fold.tsx";

export function EndedCommand({ command, status, exitCode, output }: Payload<"shell.completed">) {
  const fault =
    status === "failed" && exitCode ? amounts.exitCode({ code: exitCode }) : workStatuses[status]();
  return (
    <Fold
      icon="terminal"
      title={oneLine(command)}
      tone={status === "failed" ? "danger" : "faint"}
      outcome={status !== "completed" && fault}
      startsOpen
    >
      <Output text={output.trim() ? output : texts.noOutput()} keep="end" />
    </Fold>
  );
}

function RunningCommand({ task }: { task: TaskInfo }) {
  const { client } = useSession();
  const [screen, setScreen] = useState("");
  useRequest((signal) => followScreen(client, task.id, signal, setScreen), [task.id]);
  return (
    <div class="item">
      <ItemContext.Provider value={task}>
        <Fold icon="terminal" title={oneLine(task.description)} isWorking startsOpen>
          {screen.trim() && <Output text={screen} keep="end" />}
          <div class="row">
            <Button small onClick={() => client.request("task/stop", { taskId: task.id })}>
              {texts.stopCommand()}
            </Button>
          </div>
        </Fold>
      </ItemContext.Provider>
    </div>
  );
}

/** Those of any client. They are the commands that the session owns, and not one of its turns. */
export function RunningCommands() {
  const { id, tasks } = useSession().session.state;
  const own = tasks.filter(({ type, ownerId }) => type === "command" && ownerId === id);
  return (
    <>
      {own.map((task) => (
        <RunningCommand key={task.id} task={task} />
      ))}
    </>
  );
}
