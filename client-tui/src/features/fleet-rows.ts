// Worktrees and terminals as rows of the overview.
import { basename } from "node:path";
import { type TerminalInfo, type Worktree, ago, confirm } from "#protocol";
import { heads } from "#protocol/messages/common/heads";
import { workKinds } from "#protocol/messages/common/states/kind";
import { terminalStatuses } from "#protocol/messages/common/states/terminal";
import { texts } from "#protocol/messages/tui/sessions";
import type { App } from "../app/extension.ts";
import type { PickerRow } from "../panels/picker.ts";
import { shortPath } from "../text/short-path.ts";
import { type Line, fields, muted, span } from "../text/styled.ts";

export const isTerminal = (item: TerminalInfo | Worktree): item is TerminalInfo => "cwd" in item;

export function fleetRow(item: TerminalInfo | Worktree): PickerRow {
  if (isTerminal(item)) {
    const { id, title, status, cwd, createdAt } = item;
    const isRunning = status === "running";
    return {
      id,
      label: [span("$ ", { color: isRunning ? "accent" : "faint" }), span(title)],
      detail: `${basename(cwd)} · ${isRunning ? ago(createdAt) : terminalStatuses[status]()}`,
      group: texts.terminals(),
    };
  }
  const { id, branch, name, repository, issue, missing } = item;
  return {
    id,
    label: [muted("/ "), span(branch ?? name), muted(missing ? ` ${texts.folderDeleted()}` : "")],
    detail: `${basename(repository)}${issue === undefined ? "" : ` · #${issue}`}`,
    group: texts.worktrees(),
  };
}

export const fleetPreview = (item: TerminalInfo | Worktree, width: number): Line[] =>
  fields(
    isTerminal(item)
      ? [
          [heads.folder(), shortPath(item.cwd)],
          [
            heads.terminal(),
            `${item.id} · ${item.agent ?? workKinds[item.kind]()} · ${terminalStatuses[item.status]()}`,
          ],
        ]
      : [
          [heads.folder(), shortPath(item.path)],
          [
            heads.worktree(),
            `${item.id} · ${texts.ofRepository({ repository: shortPath(item.repository) })}`,
          ],
        ],
    width,
  );

export async function discard(app: App, item: TerminalInfo | Worktree): Promise<void> {
  const { client } = app;
  if (isTerminal(item)) {
    const body = texts.closeBody({ title: item.title });
    if (await confirm(app, { title: texts.closeTitle(), body, action: texts.close() }))
      await client.request("terminal/close", { id: item.id });
    return;
  }
  const body = texts.removeBody({ path: shortPath(item.path) });
  if (await confirm(app, { title: texts.removeTitle(), body, action: texts.remove() }))
    await client.request("worktree/remove", { ...app.folderParams, selector: `path:${item.path}` });
}
