// untranslated: a model reads all of this file's text.
import type { Params } from "#protocol";
import { folderOf, worktreeOf } from "./place.ts";
import {
  type Call,
  checkForShellEscape,
  count,
  oneOf,
  optional,
  requireExec,
  selector,
  text,
  tool,
} from "./tool.ts";

const MAX_PROMPT_LENGTH = 1_000_000;

const repo = optional(text("A folder of the repository, as orca_repo_list gives it", 5000));
const agentFields = {
  agent: optional(oneOf("orca by default", "orca", "claude", "codex")),
  prompt: optional(text("The agent's task", MAX_PROMPT_LENGTH)),
  model: optional(text("The agent's model", 200)),
  mode: optional(
    oneOf("For orca: what it may do unasked", "plan", "suggest", "auto-edit", "full-auto"),
  ),
};

type Agent = Pick<Params<"worktree/launch">, "agent" | "prompt" | "model" | "mode">;

/** A user's default of full-auto is for their own sessions, and is not handed to a caller. */
async function permitted(asked: Agent, call: Call): Promise<Agent> {
  if (asked.mode === "full-auto") requireExec(call, "The mode full-auto");
  const isOrca = (asked.agent ?? "orca") === "orca";
  if (!isOrca) checkForShellEscape(call, asked.prompt);
  if (call.allowsExec || asked.mode || !isOrca) return asked;
  const { mode = "auto-edit" } = await call.client.persist("config/read", call.folderParams);
  return { ...asked, mode: mode === "full-auto" ? "auto-edit" : mode };
}

const repositoryFolder = (call: Call, path: string | undefined) =>
  folderOf(call, path === undefined ? undefined : `path:${path}`);

const scopeOf = async (call: Call, path: string | undefined) => ({
  ...call.folderParams,
  cwd: await repositoryFolder(call, path),
  all: path === undefined,
});

export const worktreeTools = [
  tool({
    name: "orca_worktree_list",
    description: "The worktrees of one repository or of all, with branch, path and issue.",
    fields: { repo },
    run: async ({ repo }, call) => call.client.persist("worktree/list", await scopeOf(call, repo)),
  }),
  tool({
    name: "orca_worktree_show",
    description: "One worktree: its agents, its uncommitted files and its unmerged commits.",
    relays: true,
    fields: { worktree: selector },
    run: ({ worktree }, call) => worktreeOf(call, worktree),
  }),
  tool({
    name: "orca_worktree_ps",
    description: "Which sessions and terminals are in which worktree, and how each stands.",
    relays: true,
    fields: { repo },
    run: async ({ repo }, call) => call.client.persist("worktree/ps", await scopeOf(call, repo)),
  }),
  tool({
    name: "orca_worktree_create",
    description:
      "Makes a worktree on a branch and, given a prompt or an agent, starts the agent there.",
    acts: true,
    fields: {
      branch: text("A new or existing branch", 200),
      repo,
      from: optional(text("Where a new branch starts; by default HEAD")),
      name: optional(text("A name for selectors", 200)),
      issue: optional(count("The number of the issue that it is for")),
      setup: optional(oneOf("The project's set-up command; skip by default", "run", "skip")),
      ...agentFields,
    },
    async run({ branch, repo, from, name, issue, setup, ...agent }, call) {
      if (setup === "run") requireExec(call, "Running the set-up command");
      return call.client.request("worktree/create", {
        ...call.folderParams,
        cwd: await repositoryFolder(call, repo),
        branch,
        from,
        name,
        issue,
        setup: setup === "run",
        ...(await permitted(agent, call)),
      });
    },
  }),
  tool({
    name: "orca_agent_launch",
    description: "Starts an agent in an existing worktree. Returns its sessionId or terminalId.",
    acts: true,
    fields: { worktree: selector, ...agentFields },
    run: async ({ worktree, ...agent }, call) =>
      call.client.request("worktree/launch", {
        ...call.folderParams,
        selector: worktree,
        ...(await permitted(agent, call)),
      }),
  }),
];
