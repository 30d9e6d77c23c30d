import type { Command, Context, Extension } from "./extension.ts";

/** The slash commands of all extensions, with the dynamic ones as they were when last asked. */
export class Commands {
  known: Command[];
  private readonly fixed: Command[];

  constructor(private readonly extensions: Extension[]) {
    this.fixed = extensions.flatMap(({ commands = [] }) => commands);
    this.known = this.fixed;
  }

  /** A source that fails is left out: the other commands must still work. */
  async refresh(context: Context): Promise<Command[]> {
    const asked = await Promise.allSettled(
      this.extensions.map(async (each) => (await each.dynamicCommands?.(context)) ?? []),
    );
    return (this.known = [
      ...this.fixed,
      ...asked.flatMap((each) => (each.status === "fulfilled" ? each.value : [])),
    ]);
  }

  /** The exact name first, then names and aliases that start with `query`, then those that hold it. */
  matching(query: string): Command[] {
    const rank = ({ name, aliases = [] }: Command) =>
      [
        [name, ...aliases].includes(query),
        name.startsWith(query),
        aliases.some((alias) => alias.startsWith(query)),
        name.includes(query),
      ].indexOf(true);
    return this.known.filter((command) => rank(command) >= 0).sort((a, b) => rank(a) - rank(b));
  }
}
