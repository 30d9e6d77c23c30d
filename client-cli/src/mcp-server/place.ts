import type { Call } from "./tool.ts";

export const worktreeOf = ({ client, folderParams }: Call, selector: string) =>
  client.persist("worktree/show", { ...folderParams, selector });

/** The folder that a selector names or, without one, the server's own. */
export const folderOf = async (call: Call, selector: string | undefined): Promise<string> =>
  selector === undefined ? call.folderParams.cwd : (await worktreeOf(call, selector)).path;
