import { texts } from "../messages/common/actions.ts";
import { commandDescriptions } from "../messages/common/commands/description.ts";
import { OrcaError } from "../wire/errors.ts";
import { type CommandEntry, type CommandName, commandTable } from "./command-table.ts";
import type { ActionContext } from "./context.ts";
import { folderCommands } from "./folder-commands.ts";

export interface Command<Context = ActionContext> extends Pick<CommandEntry, "aliases"> {
  /** Without the slash. */
  name: string;
  /** Its arguments: `[name]` if they are optional, `<text>` if not. */
  takes?: string;
  description: string;
  /** If this throws, the user sees the message and gets the line back. */
  run(context: Context, argument: string): unknown;
}

/** A client's part in the slash commands. */
export interface CommandSource<Context> {
  /** The commands of the table that need a view. */
  commands?: { [Name in CommandName]?: Command<Context>["run"] };
}

/** The command that a line of the composer runs. A path such as `/usr/bin/env` starts a prompt. */
export function commandIn(line: string): { name: string; argument: string } | undefined {
  if (line.startsWith("!")) return { name: "shell", argument: line.slice(1).trim() };
  const [, name, argument = ""] = /^\/([\w:.-]+)(?:\s+([^]*))?$/.exec(line) ?? [];
  return name ? { name, argument } : undefined;
}

interface Submission {
  line: ReturnType<typeof commandIn>;
  /** Sends the draft as a prompt. */
  send: () => Promise<void>;
  /** Puts a refused draft back. */
  restore: () => void;
}

export const needsArgument = ({ takes }: Pick<Command, "takes">): boolean =>
  takes?.startsWith("<") === true;

/** The slash commands that a client can run, with those of the folder as they were when last asked. */
export class Commands<Context extends ActionContext> {
  known: Command<Context>[];
  private readonly fixed: Command<Context>[];

  constructor(sources: CommandSource<Context>[]) {
    const own = new Map(sources.flatMap(({ commands = {} }) => Object.entries(commands)));
    this.known = this.fixed = (Object.keys(commandTable) as CommandName[]).flatMap((name) => {
      const entry: CommandEntry = commandTable[name];
      const run = own.get(name) ?? entry.run;
      if (!run) return [];
      return {
        name,
        aliases: entry.aliases,
        run,
        get takes() {
          return entry.takes?.();
        },
        get description() {
          return commandDescriptions[name]();
        },
      };
    });
  }

  /** The table's commands must still work if the daemon gives no list, as with a broken config. */
  async refresh(context: Context): Promise<Command<Context>[]> {
    const added = await folderCommands(context).catch(() => []);
    return (this.known = [...this.fixed, ...added]);
  }

  named(name: string): Command<Context> | undefined {
    return this.known.find((each) => each.name === name || each.aliases?.includes(name));
  }

  /** The exact name first, then names and aliases that start with `query`, then those that hold it. */
  matching(query: string): Command<Context>[] {
    const rank = ({ name, aliases = [] }: Command<Context>) =>
      [
        [name, ...aliases].includes(query),
        name.startsWith(query),
        aliases.some((alias) => alias.startsWith(query)),
        name.includes(query),
      ].indexOf(true);
    return this.known.filter((command) => rank(command) >= 0).sort((a, b) => rank(a) - rank(b));
  }

  async run(context: Context, name: string, argument: string): Promise<void> {
    if (!this.named(name)) await this.refresh(context);
    const command = this.named(name);
    if (!command) throw new OrcaError(texts.noSuchCommand({ name }));
    if (!argument && needsArgument(command))
      throw new OrcaError(texts.usage({ name: command.name, takes: command.takes ?? "" }));
    await command.run(context, argument);
  }

  /** Runs a composer's command, or else sends its draft. */
  async submit(context: Context, { line, send, restore }: Submission) {
    try {
      await (line ? this.run(context, line.name, line.argument) : send());
    } catch (error) {
      // A command on its own has nothing to correct, and would be in the way of the next prompt.
      const command = line && !line.argument && this.named(line.name);
      if (!command || needsArgument(command)) restore();
      throw error;
    }
  }
}
