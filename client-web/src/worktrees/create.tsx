import { useState } from "preact/hooks";
import { attemptsOf } from "#protocol/actions/worktrees";
import { type LaunchedWorktree, type Mode, OrcaError, withSlashCommands } from "#protocol/core";
import { words } from "#protocol/messages/app/work";
import { names } from "#protocol/messages/app/work-names";
import { texts } from "#protocol/messages/app/worktrees";
import { heads } from "#protocol/messages/common/heads";
import { useApp } from "../app/index.ts";
import { Callout, Select, Switch, TextField, showDialog } from "../ui/index.ts";
import { FormDialog, ModeField, MoreOptions, useFields } from "../work/form-dialog.tsx";
import { worktreesHref } from "./href.ts";

const counts = ["1", "2", "3", "4"];

function CreateDialog({ cwd, close }: { cwd: string; close: () => void }) {
  const app = useApp();
  const { values, change, bind } = useFields({
    branch: "",
    prompt: "",
    count: "1",
    models: counts.map(() => ""),
    mode: undefined as Mode | undefined,
    from: "",
    setup: true,
  });
  /** After a failure, these are not made again. */
  const [made, setMade] = useState<LaunchedWorktree[]>([]);
  const models = values.models.slice(0, Number(values.count));
  const isSingle = models.length === 1;

  async function create() {
    const given = (text: string) => text.trim() || undefined;
    const [branch, prompt, from] = [values.branch, values.prompt, values.from].map(given);
    if (!branch) throw new OrcaError(texts.noBranch());
    if (!prompt && !isSingle) throw new OrcaError(texts.attemptsNeedPrompt());
    const { mode, setup } = values;
    // Without a prompt, a session is still what holds the chosen model and mode.
    const agent = (mode ?? given(models.join(""))) ? "orca" : undefined;
    const request = { cwd, env: app.env, branch, prompt, from, mode, setup, agent } as const;
    const all = [...made];
    for (const attempt of attemptsOf(request, models.map(given)).slice(all.length)) {
      const worktree = await app.client.request("worktree/create", attempt);
      for (const warning of worktree.warnings) app.notify(withSlashCommands(warning), "warning");
      all.push(worktree);
      setMade([...all]);
    }
    app.go(worktreesHref(all[0]?.repository ?? cwd, ...all.map(({ id }) => id)));
  }

  return (
    <FormDialog title={names.newWorktree()} action={texts.create()} onSubmit={create} close={close}>
      <TextField
        label={texts.branch()}
        hint={isSingle ? texts.branchHint() : texts.numberedHint()}
        mono
        autofocus
        {...bind("branch")}
      />
      <TextField
        label={words.prompt()}
        hint={isSingle ? texts.promptHint() : undefined}
        rows={4}
        {...bind("prompt")}
      />
      <Select
        inline
        label={texts.attempts()}
        value={values.count}
        options={counts.map((value) => ({ value, label: value }))}
        onChange={(count) => change({ count })}
      />
      <MoreOptions>
        <div class="work-fields">
          {models.map((model, index) => (
            <TextField
              label={isSingle ? heads.model() : texts.attemptModel({ number: index + 1 })}
              placeholder={words.defaultModel()}
              value={model}
              onInput={(name) => change({ models: values.models.with(index, name) })}
            />
          ))}
        </div>
        <ModeField value={values.mode} onChange={(mode) => change({ mode })} />
        <TextField label={texts.from()} hint={texts.fromHint()} mono {...bind("from")} />
        <Switch
          label={texts.setUp()}
          hint={texts.setUpHint()}
          checked={values.setup}
          onChange={(setup) => change({ setup })}
        />
      </MoreOptions>
      {made.length > 0 && (
        <Callout>{texts.partlyMade({ names: made.map(({ name }) => name).join(", ") })}</Callout>
      )}
    </FormDialog>
  );
}

export const createWorktrees = (cwd: string) =>
  void showDialog((close) => <CreateDialog cwd={cwd} close={() => close()} />);
