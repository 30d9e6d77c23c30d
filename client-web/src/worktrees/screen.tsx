import { useState } from "preact/hooks";
import { enterWorktree, workersIn } from "#protocol/actions/worktrees";
import type { BusyWorktree } from "#protocol/core";
import { words } from "#protocol/messages/app/work";
import { names } from "#protocol/messages/app/work-names";
import { texts } from "#protocol/messages/app/worktrees";
import { Loaded, Screen, useApp, useRequest, useRoute } from "../app/index.ts";
import { Badge, Button, Empty, List, Menu, Select } from "../ui/index.ts";
import { listChanges, returns, sessionChanges, useLive } from "../work/live.ts";
import { Comparison } from "./comparison.tsx";
import { createWorktrees } from "./create.tsx";
import { worktreesHref } from "./href.ts";
import { mergeWorktree } from "./merge.tsx";
import { removeWorktree } from "./remove.tsx";
import { SessionState } from "./summary.tsx";
import "./worktrees.css";

function Row(props: { worktree: BusyWorktree; isSelected: boolean; onToggle: () => void }) {
  const app = useApp();
  const { worktree } = props;
  const { id, name, branch, base, repository, kind, missing, sessions } = worktree;
  const [busy] = workersIn(worktree).sessions;
  const items = [
    !missing &&
      ({
        label: texts.openSession(),
        icon: "comment",
        run: () => enterWorktree(app, worktree),
      } as const),
    { label: texts.merge(), icon: "merge", run: () => mergeWorktree(app, worktree) } as const,
    kind === "orca" &&
      ({
        label: texts.remove(),
        icon: "trash",
        danger: true,
        run: () => removeWorktree(app, worktree),
      } as const),
  ];
  return (
    <li class="list-row worktree-row">
      <input
        type="checkbox"
        aria-label={texts.select({ name })}
        checked={props.isSelected}
        onChange={props.onToggle}
      />
      <a class="list-row-main" href={worktreesHref(repository, id)}>
        <span class="list-row-text">
          <span class="truncate">{name}</span>
          <span class="truncate faint small">
            {[[branch, base].filter(Boolean).join(" → "), sessions[0]?.title]
              .filter(Boolean)
              .join(" · ")}
          </span>
        </span>
        {missing && <Badge tone="warning">{texts.folderMissing()}</Badge>}
        {busy && <SessionState session={busy} />}
      </a>
      <span class="list-row-actions">
        <Menu
          small
          label={words.actionsFor({ name })}
          items={items.filter((item) => item !== false)}
        />
      </span>
    </li>
  );
}

function Worktrees({ cwd }: { cwd: string }) {
  const app = useApp();
  const { client, env } = app;
  const [selected, setSelected] = useState<string[]>([]);
  const request = useLive(
    async () => {
      const [all, busy] = await Promise.all([
        client.persist("worktree/list", { cwd, env, watch: true }),
        client.persist("worktree/ps", { cwd, env }),
      ]);
      return all.worktrees
        .filter(({ kind }) => kind !== "main")
        .map(
          (each) =>
            busy.worktrees.find(({ id }) => id === each.id) ?? {
              ...each,
              sessions: [],
              terminals: [],
            },
        );
    },
    [cwd],
    listChanges(client, "worktrees"),
    sessionChanges(client, () => true),
    returns,
  );
  const toggle = (id: string) =>
    setSelected(selected.includes(id) ? selected.filter((each) => each !== id) : [...selected, id]);
  return (
    <Loaded request={request}>
      {(worktrees) => {
        const ids = worktrees.map(({ id }) => id).filter((id) => selected.includes(id));
        if (worktrees.length === 0)
          return <Empty icon="branch" title={texts.none()} hint={texts.noneHint()} />;
        return (
          <>
            <List boxed label={names.worktrees()}>
              {worktrees.map((worktree) => (
                <Row
                  key={worktree.id}
                  worktree={worktree}
                  isSelected={ids.includes(worktree.id)}
                  onToggle={() => toggle(worktree.id)}
                />
              ))}
            </List>
            {worktrees.length > 1 && (
              <div class="row">
                <Button
                  icon="columns"
                  disabled={ids.length < 2}
                  onClick={() => app.go(worktreesHref(cwd, ...ids))}
                >
                  {texts.compare()}
                </Button>
                <span class="faint small">{texts.compareHint()}</span>
              </div>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function Overview({ asked }: { asked?: string }) {
  const app = useApp();
  const request = useRequest(() => app.client.persist("project/list", {}), []);
  const repositories = request.value?.projects.filter(({ isRepository }) => isRepository) ?? [];
  const paths = repositories.map(({ path }) => path);
  const cwd = asked ?? paths.find((path) => path === app.folderParams.cwd) ?? paths[0];
  const create = cwd && (
    <Button small variant="primary" icon="plus" onClick={() => createWorktrees(cwd)}>
      {names.newWorktree()}
    </Button>
  );
  return (
    <Screen title={names.worktrees()} actions={create}>
      <Loaded request={request}>
        {() =>
          cwd ? (
            <>
              <Select
                label={texts.repository()}
                value={cwd}
                options={[...new Set([...paths, cwd])].map((path) => ({
                  value: path,
                  label: path,
                }))}
                onChange={(path) => app.go(worktreesHref(path), { replace: true })}
              />
              <Worktrees cwd={cwd} />
            </>
          ) : (
            <Empty icon="branch" title={texts.noRepository()} hint={texts.noRepositoryHint()} />
          )
        }
      </Loaded>
    </Screen>
  );
}

export function WorktreesScreen() {
  const { path, query } = useRoute();
  const ids = path.slice(1);
  return ids.length > 0 && query.cwd ? (
    <Comparison cwd={query.cwd} ids={ids} />
  ) : (
    <Overview asked={query.cwd} />
  );
}
