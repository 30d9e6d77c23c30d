import { type TaskInfo, type WorkflowRun, isFinished } from "#protocol";
import { runControls } from "#protocol/actions/agents";
import { heads } from "#protocol/messages/common/heads";
import { texts } from "#protocol/messages/tui/agents";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { phasesOf, progressOf, watchTasks } from "#protocol/view/tasks";
import type { Context, Extension } from "../app/extension.ts";
import { type PickerAction, type PickerRow, pick } from "../panels/picker.ts";
import { type Line, bold, faint, fields, muted, span } from "../text/styled.ts";
import { openAgent } from "./agents.ts";
import { taskMark, taskState } from "./task-rows.ts";

const MAX_RUNS = 10;

/** A row of the tree: a run, one of its phases, or an agent call. */
interface Node extends PickerRow {
  run: WorkflowRun;
  call?: TaskInfo;
}

const runState = ({ task, paused }: WorkflowRun): Line =>
  paused && !isFinished(task.status)
    ? [span(texts.runPaused(), { color: "warning" })]
    : taskState(task);

async function treeOf({ client }: Context, runId: string): Promise<Node[]> {
  const { run, calls } = await client.persist("workflow/show", { runId });
  const callNode = (call: TaskInfo, branch: string): Node => ({
    id: `${runId} ${call.id}`,
    label: [faint(branch), taskMark(call), span(call.description)],
    detail: taskState(call),
    run,
    call,
  });
  const phases = phasesOf(calls);
  const branches = phases.flatMap(({ phase, tasks }, index): Node[] => {
    const [fork, stem] = index === phases.length - 1 ? ["└ ", "  "] : ["├ ", "│ "];
    const isLast = (at: number) => at === tasks.length - 1;
    if (phase === undefined)
      return tasks.map((task, at) => callNode(task, isLast(at) ? fork : "├ "));
    return [
      {
        id: `${runId} ${phase}`,
        label: [faint(fork), span(phase)],
        detail: progressOf(tasks),
        run,
      },
      ...tasks.map((task, at) => callNode(task, stem + (isLast(at) ? "└ " : "├ "))),
    ];
  });
  const label = [taskMark(run.task), bold(run.task.description)];
  return [{ id: runId, label, detail: runState(run), run }, ...branches];
}

function details({ run }: Node, width: number): Line[] {
  const { task, phase, result, error } = run;
  const text = typeof result === "string" ? result : JSON.stringify(result);
  const pairs: [string, string | undefined][] = [
    [heads.run(), task.id],
    [heads.phase(), isFinished(task.status) ? undefined : phase],
    [heads.error(), error],
    [heads.result(), text?.slice(0, 2000)],
  ];
  return fields(
    pairs.flatMap(([label, value]) => (value ? [[label, value]] : [])),
    width,
  );
}

function controls(context: Context): PickerAction<Node>[] {
  const { stop, pause, resume } = runControls(context);
  const onRun = (key: string, label: string, control: typeof stop): PickerAction<Node> => ({
    key,
    label,
    when: ({ run }) => control.when(run),
    run: ({ run }) => control.run(run),
  });
  return [
    {
      key: "enter",
      label: keyHints.open(),
      when: ({ call }) => call?.continuation !== undefined,
      run: ({ call }) => call?.continuation && openAgent(context, call.continuation.continuationId),
    },
    onRun("ctrl+s", keyHints.stop(), stop),
    onRun("ctrl+w", keyHints.pause(), pause),
    onRun("ctrl+r", keyHints.resume(), resume),
  ];
}

async function showRuns(context: Context): Promise<void> {
  const { app, client, sessionId } = context;
  await pick<Node>(app, {
    title: texts.workflowsTitle(),
    fullScreen: true,
    async items() {
      const listing = await client.persist("workflow/list", { ...app.folderParams, sessionId });
      const runs = listing.runs.slice(0, MAX_RUNS);
      return (await Promise.all(runs.map(({ task }) => treeOf(context, task.id)))).flat();
    },
    row: (node) => node,
    preview: details,
    actions: controls(context),
    empty: texts.noWorkflows(),
    watch: (reload) => watchTasks(context.session, reload),
  });
}

export const workflows: Extension = {
  commands: { workflows: showRuns },
  status({ session }) {
    const { length } = session.state.tasks.filter(({ type }) => type === "workflow");
    return length > 0 ? [muted(texts.workflowsRunning({ count: length }))] : undefined;
  },
};
