import { selecting, vacate, workersIn } from "#protocol/actions/worktrees";
import { OrcaError, type Worktree } from "#protocol/core";
import { texts } from "#protocol/messages/app/worktrees";
import type { App } from "../app/index.ts";
import { Callout, showDialog } from "../ui/index.ts";
import { FormDialog } from "../work/form-dialog.tsx";

const listed = (heading: string, phrases: string[]) => [heading, ...phrases].join("\n• ");

/** Says first what would be kept and what would be lost. */
export async function removeWorktree(app: App, found: Worktree, onRemoved?: () => void) {
  const { client } = app;
  const selected = selecting(app, found);
  const [worktree, { kept, lost }] = await Promise.all([
    client.persist("worktree/show", selected),
    client.persist("worktree/holdings", selected),
  ]);
  const { name } = worktree;
  const { sessions, terminals } = workersIn(worktree);
  async function remove() {
    await vacate(app, worktree);
    // Force may delete only what the user was shown.
    const now = await client.persist("worktree/holdings", selected);
    if (now.lost.some((loss) => !lost.includes(loss))) throw new OrcaError(texts.moreToLose());
    const force = now.kept.length + now.lost.length > 0;
    const { keptBranch: branch } = await client.request("worktree/remove", { ...selected, force });
    app.notify(branch ? texts.removedKeeping({ name, branch }) : texts.removed({ name }));
    onRemoved?.();
  }
  void showDialog((close) => (
    <FormDialog
      danger
      title={texts.removeTitle({ name })}
      action={lost.length > 0 ? texts.removeAndLose() : texts.remove()}
      onSubmit={remove}
      close={() => close()}
    >
      {kept.length + lost.length === 0 && <p class="muted">{texts.nothingLost()}</p>}
      {kept.length > 0 && <Callout>{listed(texts.kept(), kept)}</Callout>}
      {lost.length > 0 && <Callout tone="danger">{listed(texts.lost(), lost)}</Callout>}
      {sessions.length + terminals.length > 0 && <Callout tone="warning">{texts.inUse()}</Callout>}
    </FormDialog>
  ));
}
