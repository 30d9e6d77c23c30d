// Worktrees and terminals as rows of the overview.
import { basename } from "node:path";
import { type TerminalInfo, type Worktree, ago, confirm } from "#protocol";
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
      detail: `${basename(cwd)} · ${isRunning ? ago(createdAt) : status}`,
      group: "Terminals",
    };
  }
  const { id, branch, name, repository, issue, missing } = item;
  return {
    id,
    label: [muted("/ "), span(branch ?? name), muted(missing ? " (folder deleted)" : "")],
    detail: `${basename(repository)}${issue === undefined ? "" : ` · #${issue}`}`,
    group: "Worktrees",
  };
}

export const fleetPreview = (item: TerminalInfo | Worktree, width: number): Line[] =>
  fields(
    isTerminal(item)
      ? [
          ["Folder", shortPath(item.cwd)],
          ["Terminal", `${item.id} · ${item.agent ?? item.kind} · ${item.status}`],
        ]
      : [
          ["Folder", shortPath(item.path)],
          ["Worktree", `${item.id} · of ${shortPath(item.repository)}`],
        ],
    width,
  );

export async function discard(app: App, item: TerminalInfo | Worktree): Promise<void> {
  const { client } = app;
  if (isTerminal(item)) {
    const body = `${item.title}\nAll that runs in it is stopped.`;
    if (await confirm(app, { title: "Close this terminal?", body, action: "Close it" }))
      await client.request("terminal/close", { id: item.id });
    return;
  }
  const body = `${shortPath(item.path)}\nOne that holds work, or ignored files of its own, is refused.`;
  if (await confirm(app, { title: "Remove this worktree?", body, action: "Remove it" }))
    await client.request("worktree/remove", { ...app.site, selector: `path:${item.path}` });
}
