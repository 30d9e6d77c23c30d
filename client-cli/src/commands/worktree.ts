import { type BusyWorktree, type LaunchedWorktree, type Worktree, ago, plural } from "#protocol";
import { command, count, group, json, requiredWord, text, toggle } from "../command.ts";
import { note, print, printJson, printListing, printTable, warn } from "../output.ts";

const selector = requiredWord("A branch name, or id:, path:, name:, branch: or issue: and a value");
const all = toggle("Of every repository that Orca has used");
const agentFlags = {
  prompt: text("Start an agent with this prompt"),
  agent: { ...text("The agent to start; by default orca"), choices: ["orca", "claude", "codex"] },
  json,
} as const;

const branchOf = ({ branch }: Worktree) => branch ?? "(detached)";

function report(launched: LaunchedWorktree, json: boolean | undefined): void {
  const { warnings, ...result } = launched;
  warnings.forEach((warning) => warn(warning));
  if (json) return printJson(result);
  print(result.path);
  if (result.sessionId) note(`Watch its session: orca attach ${result.sessionId}`);
  if (result.terminalId) note(`Watch its terminal: orca terminal attach ${result.terminalId}`);
}

const create = command({
  operands: { branch: requiredWord("A new or existing branch") },
  flags: {
    from: text("Where a new branch starts; by default HEAD"),
    name: text("Its name in lists and selectors"),
    issue: count("issue", "The number of the issue that it is for"),
    setup: toggle("With --no-setup, the set-up command does not run"),
    ...agentFlags,
  },
  async run({ branch, from, name, issue, setup, agent, prompt, json }, context) {
    const asked = { branch, from, name, issue, setup, agent, prompt, ...context.settings };
    report(await context.request("worktree/create", { ...context.site, ...asked }), json);
  },
});

const launch = command({
  operands: { selector },
  flags: agentFlags,
  async run({ selector, agent, prompt, json }, context) {
    const asked = { selector, agent, prompt, ...context.settings };
    report(await context.request("worktree/launch", { ...context.site, ...asked }), json);
  },
});

const list = command({
  flags: { all, json },
  async run({ all, json }, context) {
    printListing((await context.request("worktree/list", { ...context.site, all })).worktrees, {
      json,
      empty: "There are no worktrees. In a repository: orca worktree create BRANCH",
      columns: {
        ID: ({ id }) => id,
        BRANCH: branchOf,
        ISSUE: ({ issue }) => (issue === undefined ? "-" : `#${issue}`),
        PATH: ({ path, missing }) => (missing ? `${path} (deleted)` : path),
      },
    });
  },
});

const workersIn = ({ sessions, terminals }: BusyWorktree) => [
  ...sessions.map(({ id, status, title }) => ({ id, status, title, kind: "orca" })),
  ...terminals.map(({ id, status, title, agent, kind }) => ({
    id,
    status,
    title,
    kind: agent ?? kind,
  })),
];

const ps = command({
  flags: { all, json },
  async run({ all, json }, context) {
    const { worktrees } = await context.request("worktree/ps", { ...context.site, all });
    if (json) return printJson(worktrees);
    printListing(
      worktrees.flatMap((worktree) =>
        workersIn(worktree).map((worker) => ({ ...worker, worktree })),
      ),
      {
        json,
        empty: "No worktree has a session or a terminal.",
        columns: {
          WORKTREE: ({ worktree }) => worktree.name,
          KIND: ({ kind }) => kind,
          ID: ({ id }) => id,
          STATUS: ({ status }) => status,
          TITLE: ({ title }) => title,
        },
      },
    );
  },
});

const show = command({
  operands: { selector },
  flags: { json },
  async run({ selector, json }, context) {
    const worktree = await context.request("worktree/show", { ...context.site, selector });
    if (json) return printJson(worktree);
    const { id, name, path, repository, base, issue, unmerged, uncommitted } = worktree;
    printTable([
      ["Worktree", `${name} (id:${id})`],
      ["Branch", `${branchOf(worktree)}${base ? `, from ${base}` : ""}`],
      ["Path", path],
      ["Repository", repository],
      ...(issue === undefined ? [] : [["Issue", `#${issue}`]]),
      ["Unmerged", plural(unmerged, "commit")],
      ...uncommitted.map((change, index) => [index === 0 ? "Uncommitted" : "", change]),
      ...workersIn(worktree).map((each) => [each.kind, `${each.id} ${each.status} ${each.title}`]),
    ]);
  },
});

const merge = command({
  operands: { selector },
  flags: {
    into: text("The branch to merge into; by default the one that it was made from"),
    commit: text("First commit its changes, with this message"),
    json,
  },
  async run({ selector, into, commit, json }, context) {
    const merged = await context.request("worktree/merge", {
      ...context.site,
      selector,
      into,
      commit,
    });
    if (json) printJson(merged);
    else if (merged.commits === 0) note(`${merged.into} has all of it already.`);
    else note(`Merged ${plural(merged.commits, "commit")} into ${merged.into}.`);
  },
});

const remove = command({
  operands: { selector },
  flags: {
    force: toggle("Commit its changes to its branch, and delete its ignored files and submodules"),
    json,
  },
  async run({ selector, force, json }, context) {
    const removed = await context.request("worktree/remove", {
      ...context.site,
      selector,
      force,
    });
    if (json) return printJson(removed);
    note(
      `Removed ${removed.path}.${removed.keptBranch ? ` The branch ${removed.keptBranch} stays.` : ""}`,
    );
  },
});

const projects = command({
  flags: { json },
  async run({ json }, context) {
    printListing((await context.request("project/list", {})).projects, {
      json,
      empty: "No session or worktree has used a folder yet.",
      columns: {
        KIND: ({ isRepository }) => (isRepository ? "repository" : "folder"),
        USED: ({ lastUsedAt }) => ago(lastUsedAt),
        PATH: ({ path }) => path,
      },
    });
  },
});

export const worktree = group(list, [
  ["create <branch>", "Make a worktree, and perhaps start an agent in it", create],
  ["launch <selector>", "Start an agent in a worktree", launch],
  ["list", "List this repository's worktrees", list],
  ["show <selector>", "Show a worktree, and the work that it holds", show],
  ["ps", "Show which agents are where", ps],
  ["merge <selector>", "Merge a worktree's branch", merge],
  ["remove <selector>", "Delete a worktree whose work is merged", remove],
  ["projects", "List the repositories and folders that Orca has used", projects],
]);
