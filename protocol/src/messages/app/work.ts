// What the views of agents, goals, terminals, worktrees and automations share.
import { defineTexts } from "../message.ts";

export const words = defineTexts("app.work", {
  stop: "Stop",
  pause: "Pause",
  resume: "Resume",
  save: "Save",
  paused: "paused",
  prompt: "Prompt",
  defaultModel: "The default model",
  defaultMode: "The default mode",
  moreOptions: "More options",
  actionsFor: "Actions for {name}",
  showMore: "Show {count} more",
});
