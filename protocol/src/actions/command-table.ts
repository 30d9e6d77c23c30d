import { commandArguments } from "../messages/common/commands/takes.ts";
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
  takes?: () => string;
  /** Absent if the command needs a view. A client that brings none does not offer it. */
  run?: (context: ActionContext, argument: string) => unknown;
}

/** The built-in slash commands, in the order of menus and of help. The catalogue describes each. */
export const commandTable = {
  new: { aliases: ["clear"], run: ({ app }) => app.newSession() },
  resume: { aliases: ["sessions"], takes: commandArguments.resume },
  fork: { takes: commandArguments.fork, run: forkSession },
  rename: {
    takes: commandArguments.rename,
    run: ({ app, session }, name) => renameSession(app, session.state, name),
  },
  model: { takes: commandArguments.model },
  effort: { takes: commandArguments.effort },
  mode: { aliases: ["permissions", "approvals"], takes: commandArguments.mode, run: changeMode },
  plan: { takes: commandArguments.plan, run: startPlanning },
  goal: { takes: commandArguments.goal },
  side: { aliases: ["btw"], takes: commandArguments.side },
  recap: { run: writeRecap },
  tasks: {},
  shell: { takes: commandArguments.shell },
  agents: {},
  workflows: {},
  changes: {},
  diff: { takes: commandArguments.diff },
  undo: { takes: commandArguments.undo, run: undo },
  redo: { run: redo },
  rewind: {},
  review: { takes: commandArguments.review, run: review },
  explore: { takes: commandArguments.explore, run: explore },
  supervisor: { takes: commandArguments.supervisor, run: supervise },
  compact: { takes: commandArguments.compact, run: compact },
  remember: { takes: commandArguments.remember, run: remember },
  memory: {},
  init: { run: writeInstructions },
  config: { aliases: ["settings"], takes: commandArguments.config },
  vim: {},
  login: { takes: commandArguments.login },
  trust: {},
  status: { aliases: ["context"] },
  cost: {},
  usage: {},
  attach: { aliases: ["overview"], takes: commandArguments.attach },
  steer: {
    takes: commandArguments.steer,
    run: (context, text) => send(context, text, "turn/steer"),
  },
  interrupt: { aliases: ["stop"], run: interruptTurn },
  queue: {},
  background: { aliases: ["bg"] },
  foreground: { aliases: ["fg"] },
  editor: {},
  history: {},
  images: {},
  skills: {},
  skill: { takes: commandArguments.skill, run: useSkill },
  mcp: {},
  copy: { takes: commandArguments.copy },
  find: { takes: commandArguments.find },
  expand: {},
  cls: {},
  help: {},
  detach: {},
  exit: { aliases: ["quit"] },
} satisfies Record<string, CommandEntry>;

export type CommandName = keyof typeof commandTable;
