import { type BusyWorktree, type LaunchedWorktree, type Worktree, ago } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { states } from "#protocol/messages/cli/states";
import { texts } from "#protocol/messages/cli/worktree";
import { heads as fieldNames } from "#protocol/messages/common/heads";
import { workKinds } from "#protocol/messages/common/states/kind";
import { command, count, group, json, requiredWord, text, toggle } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, print, printJson, printListing, printTable, warn } from "../output.ts";

const selector = requiredWord(texts.selectorHelp);
const all = toggle(texts.allHelp);
const agentFlags = {
  prompt: text(texts.promptHelp),
  agent: { ...text(texts.agentHelp), choices: ["orca", "claude", "codex"] },
  json,
} as const;

const branchOf = ({ branch }: Worktree) => branch ?? texts.detached();

function report(launched: LaunchedWorktree, json: boolean | undefined): void {
  const { warnings, ...result } = launched;
  warnings.forEach((warning) => warn(warning));
  if (json) return printJson(result);
  print(result.path);
  if (result.sessionId) note(texts.watchSession({ sessionId: result.sessionId }));
  if (result.terminalId) note(texts.watchTerminal({ terminalId: result.terminalId }));
}

const create = command({
  operands: { branch: requiredWord(texts.createBranchHelp) },
  flags: {
    from: text(texts.createFromHelp),
    name: text(texts.createNameHelp),
    issue: count("issue", texts.createIssueHelp),
    setup: toggle(texts.createSetupHelp),
    ...agentFlags,
  },
  async run({ branch, from, name, issue, setup, agent, prompt, json }, context) {
    const asked = { branch, from, name, issue, setup, agent, prompt, ...context.settings };
    report(await context.request("worktree/create", { ...context.folderParams, ...asked }), json);
  },
});

const launch = command({
  operands: { selector },
  flags: agentFlags,
  async run({ selector, agent, prompt, json }, context) {
    const asked = { selector, agent, prompt, ...context.settings };
    report(await context.request("worktree/launch", { ...context.folderParams, ...asked }), json);
  },
});

const list = command({
  flags: { all, json },
  async run({ all, json }, context) {
    printListing(
      (await context.request("worktree/list", { ...context.folderParams, all })).worktrees,
      {
        json,
        empty: texts.listEmpty(),
        columns: [
          [heads.id(), ({ id }) => id],
          [heads.branch(), branchOf],
          [heads.issue(), ({ issue }) => (issue === undefined ? "-" : `#${issue}`)],
          [heads.path(), ({ path, missing }) => (missing ? texts.missing({ path }) : path)],
        ],
      },
    );
  },
});

const workersIn = ({ sessions, terminals }: BusyWorktree) => [
  ...sessions.map(({ id, status, title }) => ({
    id,
    status: labelOf(states, status),
    title,
    kind: "orca",
  })),
  ...terminals.map(({ id, status, title, agent, kind }) => ({
    id,
    status: labelOf(states, status),
    title,
    kind: agent ?? labelOf(workKinds, kind),
  })),
];

const ps = command({
  flags: { all, json },
  async run({ all, json }, context) {
    const { worktrees } = await context.request("worktree/ps", { ...context.folderParams, all });
    if (json) return printJson(worktrees);
    printListing(
      worktrees.flatMap((worktree) =>
        workersIn(worktree).map((worker) => ({ ...worker, worktree })),
      ),
      {
        json,
        empty: texts.psEmpty(),
        columns: [
          [heads.worktree(), ({ worktree }) => worktree.name],
          [heads.kind(), ({ kind }) => kind],
          [heads.id(), ({ id }) => id],
          [heads.status(), ({ status }) => status],
          [heads.title(), ({ title }) => title],
        ],
      },
    );
  },
});

const show = command({
  operands: { selector },
  flags: { json },
  async run({ selector, json }, context) {
    const worktree = await context.request("worktree/show", { ...context.folderParams, selector });
    if (json) return printJson(worktree);
    const { id, name, path, repository, base, issue, unmerged, uncommitted } = worktree;
    printTable([
      [fieldNames.worktree(), `${name} (id:${id})`],
      [
        texts.branchLabel(),
        base ? texts.branchAndBase({ branch: branchOf(worktree), base }) : branchOf(worktree),
      ],
      [texts.pathLabel(), path],
      [texts.repositoryLabel(), repository],
      ...(issue === undefined ? [] : [[texts.issueLabel(), `#${issue}`]]),
      [texts.unmergedLabel(), texts.commits({ count: unmerged })],
      ...uncommitted.map((change, index) => [index === 0 ? texts.uncommittedLabel() : "", change]),
      ...workersIn(worktree).map((each) => [each.kind, `${each.id} ${each.status} ${each.title}`]),
    ]);
  },
});

const merge = command({
  operands: { selector },
  flags: {
    into: text(texts.mergeIntoHelp),
    commit: text(texts.mergeCommitHelp),
    json,
  },
  async run({ selector, into, commit, json }, context) {
    const merged = await context.request("worktree/merge", {
      ...context.folderParams,
      selector,
      into,
      commit,
    });
    if (json) printJson(merged);
    else if (merged.commits === 0) note(texts.nothingToMerge({ into: merged.into }));
    else note(texts.merged({ count: merged.commits, into: merged.into }));
  },
});

const remove = command({
  operands: { selector },
  flags: {
    force: toggle(texts.removeForceHelp),
    json,
  },
  async run({ selector, force, json }, context) {
    const removed = await context.request("worktree/remove", {
      ...context.folderParams,
      selector,
      force,
    });
    if (json) return printJson(removed);
    const { path, keptBranch: branch } = removed;
    note(branch ? texts.removedKeepingBranch({ path, branch }) : texts.removed({ path }));
  },
});

const projects = command({
  flags: { json },
  async run({ json }, context) {
    printListing((await context.request("project/list", {})).projects, {
      json,
      empty: texts.projectsEmpty(),
      columns: [
        [heads.kind(), ({ isRepository }) => (isRepository ? texts.repository() : texts.folder())],
        [heads.used(), ({ lastUsedAt }) => ago(lastUsedAt)],
        [heads.path(), ({ path }) => path],
      ],
    });
  },
});

export const worktree = group(list, [
  ["create <branch>", texts.createSummary, create],
  ["launch <selector>", texts.launchSummary, launch],
  ["list", texts.listSummary, list],
  ["show <selector>", texts.showSummary, show],
  ["ps", texts.psSummary, ps],
  ["merge <selector>", texts.mergeSummary, merge],
  ["remove <selector>", texts.removeSummary, remove],
  ["projects", texts.projectsSummary, projects],
]);
