import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { relativeTo } from "#protocol/core";
import { type Context, SessionContext, sessionHref } from "../app/index.ts";
import { openFile } from "../review/open-file.ts";
import type { FileReference } from "./file-reference.ts";

/** A link cannot hold another. */
export const InsideLink = createContext(false);

const isAbsolute = (path: string) => /^([a-z]:)?[/\\]/i.test(path);

interface Props {
  /** From the session's folder, or absolute. */
  file: FileReference | undefined;
  children: ComponentChildren;
}

/** Opens a file of the session's workspace. For any other, it is only its children. */
export function FileLink({ file, children }: Props) {
  const own: Context | undefined = useContext(SessionContext);
  if (useContext(InsideLink) || !file || !own) return <>{children}</>;
  const { cwd, workspace } = own.session.state;
  const path = relativeTo(workspace, isAbsolute(file.path) ? file.path : `${cwd}/${file.path}`);
  if (isAbsolute(path)) return <>{children}</>;
  // A subagent's file opens beside its parent, unless the subagent has a worktree of its own.
  const shown = own.app.context;
  const context = shown?.session.state.workspace === workspace ? shown : own;
  function open(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openFile(context, path, file?.line);
  }
  const href = sessionHref(context.sessionId, "file", { path, line: file.line?.toString() });
  return (
    <a class="file-link" href={href} onClick={open}>
      <InsideLink.Provider value>{children}</InsideLink.Provider>
    </a>
  );
}
