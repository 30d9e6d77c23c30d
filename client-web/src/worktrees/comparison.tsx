// One worktree against its base, or several beside each other.
import { useRef } from "preact/hooks";
import { selecting } from "#protocol/actions/worktrees";
import { names } from "#protocol/messages/app/work-names";
import { texts } from "#protocol/messages/app/worktrees";
import { Loaded, Screen, useApp } from "../app/index.ts";
import { Button, Empty, IconButton, Segmented, isNarrow, useStore } from "../ui/index.ts";
import { listChanges, returns, sessionChanges, useLive } from "../work/live.ts";
import { Paged } from "../work/parts.tsx";
import { FileRow } from "./file.tsx";
import { worktreesHref } from "./href.ts";
import { type Attempt, Summary } from "./summary.tsx";

const FILES_OPEN_AT_FIRST = 10;

function Changes({ attempts }: { attempts: Attempt[] }) {
  const saved = useApp().saved<"unified" | "split">("worktreeLayout", "unified");
  const layout = useStore(saved);
  const hasChoice = !useStore(isNarrow) && attempts.length === 1;
  const byPath = attempts.map(({ diff }) => new Map(diff.files.map((file) => [file.path, file])));
  const paths = [...new Set(byPath.flatMap((files) => [...files.keys()]))].sort();
  const count = Math.max(...attempts.map(({ diff }) => diff.unlisted));
  return (
    <>
      <div class="row">
        <h2 class="grow">{texts.changes()}</h2>
        {hasChoice && (
          <Segmented
            label={texts.layout()}
            value={layout}
            options={(["unified", "split"] as const).map((value) => ({
              value,
              label: texts[value](),
            }))}
            onChange={(value) => saved.set(value)}
          />
        )}
      </div>
      {paths.length === 0 && <p class="muted">{texts.noChanges()}</p>}
      <ul class="stack">
        <Paged items={paths}>
          {(path) => (
            <FileRow
              key={path}
              files={byPath.map((files) => files.get(path))}
              layout={hasChoice ? layout : "unified"}
              startsOpen={paths.indexOf(path) < FILES_OPEN_AT_FIRST}
            />
          )}
        </Paged>
      </ul>
      {count > 0 && <p class="muted">{texts.unlisted({ count })}</p>}
    </>
  );
}

export function Comparison({ cwd, ids }: { cwd: string; ids: string[] }) {
  const app = useApp();
  const { client, env } = app;
  const folders = useRef<string[]>([]);
  const request = useLive(
    async () => {
      const { worktrees } = await client.persist("worktree/list", { cwd, env, watch: true });
      const shown = worktrees.filter(({ id }) => ids.includes(id));
      folders.current = shown.map(({ path }) => path);
      return Promise.all(
        shown.map(async (each): Promise<Attempt> => {
          const [worktree, diff] = await Promise.all([
            client.persist("worktree/show", selecting(app, each)),
            client.persist("worktree/diff", selecting(app, each)),
          ]);
          return { worktree, diff };
        }),
      );
    },
    [cwd, ids.join()],
    listChanges(client, "worktrees"),
    sessionChanges(client, (workspace) => folders.current.includes(workspace)),
    returns,
  );
  const actions = (
    <>
      <IconButton icon="refresh" label={texts.refresh()} onClick={request.reload} />
      <IconButton icon="close" label={texts.back()} onClick={() => app.go(worktreesHref(cwd))} />
    </>
  );
  const without = (id: string) => worktreesHref(cwd, ...ids.filter((other) => other !== id));
  return (
    <Screen
      title={
        ids.length > 1 ? texts.compare() : (request.value?.[0]?.worktree.name ?? names.worktrees())
      }
      actions={actions}
      fill
    >
      <div class="screen-scroller" tabIndex={0}>
        <Loaded request={request}>
          {(attempts) =>
            attempts.length === 0 ? (
              <Empty icon="branch" title={texts.gone()} hint={texts.goneHint()}>
                <Button onClick={() => app.go(worktreesHref(cwd))}>{texts.back()}</Button>
              </Empty>
            ) : (
              <div class="worktree-comparison stack" style={{ "--attempts": attempts.length }}>
                <div class="worktree-columns">
                  {attempts.map((attempt) => (
                    <Summary
                      key={attempt.worktree.id}
                      {...attempt}
                      onRemoved={() => app.go(without(attempt.worktree.id), { replace: true })}
                    />
                  ))}
                </div>
                <Changes attempts={attempts} />
              </div>
            )
          }
        </Loaded>
      </div>
    </Screen>
  );
}
