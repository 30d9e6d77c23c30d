import { redo, undo } from "./changes.ts";
import { type ActionContext, send } from "./context.ts";
import { changeMode, startPlanning } from "./modes.ts";
import { forkSession, renameSession } from "./sessions.ts";
import {
  compact,
  explore,
  interruptTurn,
  remember,
  review,
  supervise,
  useSkill,
  writeInstructions,
  writeRecap,
} from "./work.ts";

export interface CommandEntry {
  aliases?: string[];
  /** Its arguments: `[name]` if they are optional, `<text>` if not. */
  takes?: string;
  description: string;
  /** Absent if the command needs a view. A client that brings none does not offer it. */
  run?: (context: ActionContext, argument: string) => unknown;
}

/** The built-in slash commands, in the order of menus and of help. */
export const commandTable = {
  new: {
    aliases: ["clear"],
    description: "Start a new session. Running work goes on",
    run: ({ app }) => app.newSession(),
  },
  resume: { aliases: ["sessions"], takes: "[id]", description: "Go back to an earlier session" },
  fork: { takes: "[name]", description: "Go on in a copy of this conversation", run: forkSession },
  rename: {
    takes: "[name]",
    description: "Name this session",
    run: ({ app, session }, name) => renameSession(app, session.state, name),
  },
  model: { takes: "[name] [effort]", description: "Change the model and its effort" },
  effort: { takes: "[level]", description: "Change how long the model thinks" },
  mode: {
    aliases: ["permissions", "approvals"],
    takes: "[name]",
    description: "Change what may run without asking",
    run: changeMode,
  },
  plan: {
    takes: "[task]",
    description: "Investigate without changing anything, and end with a plan to approve",
    run: startPlanning,
  },
  goal: {
    takes: "[objective]",
    description: "Work until an objective is met; also edit, pause, resume, budget, clear",
  },
  side: {
    aliases: ["btw"],
    takes: "[question]",
    description: "Ask a quick question, without disturbing the work",
  },
  recap: { description: "Sum up where this session stands", run: writeRecap },
  tasks: { description: "Read, enter or stop background commands" },
  shell: {
    takes: "<command>",
    description: "Run a command yourself, as ! does. The model sees its output",
  },
  agents: { description: "Watch, stop, resume or talk to subagents" },
  workflows: { description: "See workflow runs as a tree" },
  changes: { description: "Keep or revert changes, by file or hunk" },
  diff: { takes: "[turn]", description: "Show what this session, or its latest turn, changed" },
  undo: {
    description: "Take back the latest turn's changes",
    takes: "[--background] [--overwrite]",
    run: undo,
  },
  redo: { description: "Reverse the latest undo or revert", run: redo },
  rewind: { description: "Go back to before a prompt: code, conversation or both" },
  review: {
    takes: "[focus]",
    description: "Have a read-only subagent review the changes",
    run: review,
  },
  explore: {
    takes: "<question>",
    description: "Have a read-only subagent answer a question about the code",
    run: explore,
  },
  supervisor: {
    takes: "<model|off>",
    description: "Have a second model check this session's work",
    run: supervise,
  },
  compact: {
    takes: "[what to keep]",
    description: "Replace the conversation with a summary, to make room",
    run: compact,
  },
  remember: {
    takes: "<fact>",
    description: "Remember a fact for this project, or with `user:` first, everywhere",
    run: remember,
  },
  memory: { description: "Read and delete what is remembered" },
  init: { description: "Write this project's AGENTS.md", run: writeInstructions },
  config: {
    aliases: ["settings"],
    takes: "[key value]",
    description: "Change the theme, keys and defaults",
  },
  vim: { description: "Turn vim keys on or off" },
  login: { takes: "[provider]", description: "Save an API key" },
  trust: { description: "Decide again whether this folder's own files may load" },
  status: {
    aliases: ["context"],
    description: "Show the session, its model, sandbox and instructions",
  },
  cost: { description: "Show this session's tokens and cost" },
  usage: { description: "Show usage by role and model, and today's total" },
  attach: {
    aliases: ["overview"],
    takes: "[id]",
    description: "See every session, terminal and worktree",
  },
  steer: {
    takes: "<text>",
    description: "Say something to the running turn",
    run: (context, text) => send(context, text, "turn/steer"),
  },
  interrupt: { aliases: ["stop"], description: "Stop the running turn", run: interruptTurn },
  queue: { description: "Edit, remove or send queued prompts" },
  background: { aliases: ["bg"], description: "Leave the turn running, and go on in a fork" },
  foreground: { aliases: ["fg"], description: "Go back to a turn that was left running" },
  editor: { description: "Write the prompt in $EDITOR" },
  history: { description: "Search earlier prompts" },
  images: { description: "View the conversation's images" },
  skills: { description: "Browse the skills" },
  skill: { takes: "<id> [task]", description: "Run a skill", run: useSkill },
  mcp: { description: "See MCP servers, reconnect and log in" },
  copy: {
    takes: "[N|code]",
    description: "Copy the Nth latest reply, or a code block, as its source",
  },
  find: { takes: "[text]", description: "Search the transcript" },
  expand: { description: "Expand or fold all output and reasoning" },
  cls: { description: "Clear the screen, and keep the conversation" },
  help: { description: "List every command and key" },
  detach: { description: "Quit, and leave any work running" },
  exit: { aliases: ["quit"], description: "Quit" },
} satisfies Record<string, CommandEntry>;

export type CommandName = keyof typeof commandTable;
