import { type Context, showPanel } from "../app/index.ts";

/** Shows a file beside the conversation. `path` is from the workspace, or absolute. */
export const openFile = (context: Context, path: string, line?: number): void =>
  showPanel(context, "file", { path, line: line?.toString() });
