// The tools that look at Orca as a whole, and the one that starts an automation.
// untranslated: a model reads all of this file's text.
import { ErrorCode, OrcaError } from "#protocol";
import { folderOf, worktreeOf } from "./place.ts";
import { count, optional, requireExec, selector, text, tool } from "./tool.ts";

const MAX_HITS = 100;

export const overviewTools = [
  tool({
    name: "orca_status",
    description: "Whether Orca is reachable, and how much work it has.",
    fields: {},
    async run(_, { client, allowsExec }) {
      const daemon = await client.persist("daemon/status", {});
      const { items } = await client.persist("inbox/list", {});
      return { running: true, ...daemon, inbox: items.length, allowsExec };
    },
  }),
  tool({
    name: "orca_repo_list",
    description: "The git repositories that sessions or worktrees have used.",
    fields: {},
    async run(_, { client }) {
      const { projects } = await client.persist("project/list", {});
      return { repositories: projects.filter(({ isRepository }) => isRepository) };
    },
  }),
  tool({
    name: "orca_project_list",
    description: "The folders that sessions or worktrees have used, repositories or not.",
    fields: {},
    run: (_, { client }) => client.persist("project/list", {}),
  }),
  tool({
    name: "orca_task_list",
    description: "The turns, commands, subagents and workflows that are under way.",
    relays: true,
    fields: { worktree: optional(selector) },
    async run({ worktree }, call) {
      const { tasks } = await call.client.persist("task/list", {});
      if (worktree === undefined) return { tasks };
      const { sessions, terminals } = await worktreeOf(call, worktree);
      const here = new Set([...sessions, ...terminals].map(({ id }) => id));
      return { tasks: tasks.filter(({ id, sessionId }) => here.has(sessionId) || here.has(id)) };
    },
  }),
  tool({
    name: "orca_inbox",
    description: "The approvals, questions and messages that wait for the user.",
    relays: true,
    fields: {},
    run: (_, { client }) => client.persist("inbox/list", {}),
  }),
  tool({
    name: "orca_search",
    description: "Full-text search of the sessions' transcripts, best first.",
    relays: true,
    fields: {
      query: text("Words that must all appear"),
      worktree: optional(selector),
      limit: optional(count("20 by default")),
    },
    async run({ query, worktree, limit }, call) {
      const cwd = worktree === undefined ? undefined : await folderOf(call, worktree);
      const { hits } = await call.client.persist("session/search", {
        query,
        cwd,
        limit: limit ? Math.min(limit, MAX_HITS) : undefined,
      });
      return {
        hits: hits.map(({ sessionId, session: { title, cwd }, role, snippet }) => ({
          sessionId,
          title,
          cwd,
          role,
          snippet,
        })),
      };
    },
  }),
  tool({
    name: "orca_automation_list",
    description: "The prompts that run on a schedule.",
    fields: {},
    run: (_, { client }) => client.persist("automation/list", {}),
  }),
  tool({
    name: "orca_automation_run",
    description: "Runs an automation now, and returns its session's id.",
    acts: true,
    fields: { id: text("An automation's id or name") },
    async run({ id }, call) {
      const { automations } = await call.client.persist("automation/list", {});
      const found =
        automations.find((each) => each.id === id) ?? automations.find(({ name }) => name === id);
      if (!found)
        throw new OrcaError(`No automation has the id or name "${id}".`, ErrorCode.notFound);
      if (found.settings.mode === "full-auto") requireExec(call, "Running a full-auto automation");
      return call.client.request("automation/run", { id: found.id });
    },
  }),
];
