// What the first paint needs of agents, goals, terminals, worktrees and automations.
import { defineTexts } from "../message.ts";

export const names = defineTexts("app.work-names", {
  agents: "Agents",
  terminal: "Terminal",
  terminals: "Terminals",
  worktrees: "Worktrees",
  automations: "Automations",
  newShell: "New shell",
  setGoal: "Set a goal",
  editGoal: "Edit the goal",
  newWorktree: "New worktree",
  newAutomation: "New automation",
});
