import { conflictIn, resolveWithAgent, selecting, workersIn } from "#protocol/actions/worktrees";
import { type MergeConflict, OrcaError, type Result, type Worktree } from "#protocol/core";
import { texts } from "#protocol/messages/app/worktrees";
import { type App, useApp } from "../app/index.ts";
import { Callout, Select, TextField, showDialog } from "../ui/index.ts";
import { FormDialog, useFields } from "../work/form-dialog.tsx";
import { Paged } from "../work/parts.tsx";
import { FileRow } from "./file.tsx";

function showConflict(app: App, worktree: Worktree, conflict: MergeConflict): void {
  const { into, conflicts, files } = conflict;
  const diffOf = (path: string) =>
    files.find((file) => file.path === path) ?? {
      path,
      status: "modified" as const,
      added: 0,
      removed: 0,
      header: "",
      hunks: [],
    };
  void showDialog((close) => (
    <FormDialog
      wide
      title={texts.conflictTitle({ name: worktree.name, into })}
      action={texts.resolve()}
      onSubmit={() => resolveWithAgent(app, worktree, conflict)}
      close={() => close()}
    >
      <p class="muted">{texts.conflictBody({ into })}</p>
      <ul class="stack">
        <Paged items={conflicts}>
          {(path) => (
            <FileRow key={path} files={[diffOf(path)]} startsOpen={path === conflicts[0]} />
          )}
        </Paged>
      </ul>
    </FormDialog>
  ));
}

function MergeDialog(props: {
  worktree: Result<"worktree/show">;
  targets: string[];
  close: () => void;
}) {
  const app = useApp();
  const { worktree, targets, close } = props;
  const { name, base, sessions, uncommitted } = worktree;
  const { values, change, bind } = useFields({
    into: base ?? targets[0],
    message: sessions[0]?.title ?? "",
  });
  const { into } = values;
  const count = uncommitted.length;
  const obstacle =
    workersIn(worktree).sessions.length > 0
      ? texts.stillWorking()
      : into
        ? undefined
        : texts.noTarget();
  async function merge() {
    const commit = count > 0 ? values.message.trim() : undefined;
    if (commit === "") throw new OrcaError(texts.noMessage());
    try {
      const merged = await app.client.request("worktree/merge", {
        ...selecting(app, worktree),
        into,
        commit,
      });
      app.notify(texts.merged({ count: merged.commits, into: merged.into }), "success");
    } catch (error) {
      const conflict = conflictIn(error);
      if (!conflict) throw error;
      close();
      showConflict(app, worktree, conflict);
    }
  }
  return (
    <FormDialog
      title={texts.mergeTitle({ name })}
      action={obstacle ? undefined : texts.merge()}
      onSubmit={merge}
      close={close}
    >
      {obstacle ? (
        <Callout tone="warning">{obstacle}</Callout>
      ) : (
        <>
          <Select
            label={texts.into()}
            value={into ?? ""}
            options={[...new Set([base ?? [], targets].flat())].map((value) => ({
              value,
              label: value,
            }))}
            onChange={(branch) => change({ into: branch })}
          />
          {count > 0 && (
            <TextField
              label={texts.commitMessage()}
              hint={texts.commitHint({ count })}
              autofocus
              {...bind("message")}
            />
          )}
        </>
      )}
    </FormDialog>
  );
}

export async function mergeWorktree(app: App, listed: Worktree): Promise<void> {
  const [worktree, { worktrees }] = await Promise.all([
    app.client.persist("worktree/show", selecting(app, listed)),
    app.client.persist("worktree/list", { cwd: listed.repository, env: app.env }),
  ]);
  const targets = worktrees.flatMap(({ id, branch }) => (id !== listed.id && branch) || []);
  void showDialog((close) => (
    <MergeDialog worktree={worktree} targets={targets} close={() => close()} />
  ));
}
