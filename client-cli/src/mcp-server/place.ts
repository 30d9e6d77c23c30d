import type { Call } from "./tool.ts";

export const worktreeOf = ({ client, site }: Call, selector: string) =>
  client.persist("worktree/show", { ...site, selector });

/** The folder that a selector names or, without one, the server's own. */
export const folderOf = async (call: Call, selector: string | undefined): Promise<string> =>
  selector === undefined ? call.site.cwd : (await worktreeOf(call, selector)).path;
