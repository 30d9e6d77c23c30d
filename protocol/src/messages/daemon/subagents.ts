// Subagents and their definitions.
import { defineMessages } from "../message.ts";

export const subagentMessages = defineMessages("daemon.subagents", {
  gone: "The subagent of {id} is gone.",
  badFrontMatter: "in its front matter, {fault}",
  circularExtends: '"extends" goes round in a circle through {baseName}',
  unknownBase: 'it extends "{baseName}", which is no agent',
  notLoaded: "The agent {path} is not loaded: {cause}.",
  unknownType: 'There is no subagent type "{type}". The types: {known}.',
  answerMisfits: "The answer does not fit the schema: {fault}",
  unknownTools: 'The agent "{name}" names tools that do not exist: {tools}.',
  changed: "That subagent has changed since you saw it. Look again.",
  stillRunning: "That subagent is still running.",
  nothingToReview: "There are no changes to review.",
  badResultSchema: "The result schema is not valid JSON Schema: {cause}",
  emptyPrompt: "The subagent's prompt is empty.",
  notFound: 'No subagent has the id "{id}".',
  ofAnotherSession: 'The subagent "{id}" belongs to another session.',
  finished: "That subagent has finished. Continue it with resume_from.",
  notSteerable: "That subagent is queued, or just ending.",
  tooDeep: "Subagents may be nested only {limit} deep.",
  needsRepository: "A worktree needs a git repository, and {workspace} is none.",
  notItsParent: "Only the agent that started a subagent can continue it.",
  runningUseMessage: "That subagent is still running. Wait for it, or use {call}.",
  worktreeGone: "That subagent's worktree, {path}, is gone, so it cannot be continued.",
  checkpointMismatch:
    "That subagent's conversation no longer matches its checkpoint. Start a new one.",
  notAToolName: "{name} is no tool's name. Limit a tool with a permission rule",
  queueFull:
    "The subagent queue is full: {maxRunning} run and {maxQueued} wait. Start more when some have finished.",
  useFollowUp: "That is a subagent's conversation. Use `subagent/followUp`.",
  unknownTool:
    'There is no tool named "{name}". The tools are: {known}. `--tools all` offers them all.',
});
