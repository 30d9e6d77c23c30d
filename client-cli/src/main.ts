import type { Argv, Options } from "yargs";
import yargs from "yargs/yargs";
import { type Install, OrcaError, codeOf, messageOf } from "#protocol";
import { prepareArguments, refuseMisusedFlags, unmarked } from "./arguments.ts";
import { type Args, type Command, type Entry, lastOf } from "./command.ts";
import { commands } from "./commands/index.ts";
import { Context, sharedFlags } from "./context.ts";
import { Interruption } from "./interruption.ts";
import { note } from "./output.ts";
import { refuseMistypedCommand } from "./typos.ts";

interface Invocation {
  run: NonNullable<Command["run"]>;
  args: Record<string, unknown>;
  declared: Record<string, Options>;
}

/** A command's file is evaluated only when it is the one in use. */
function register(
  parser: Argv,
  [usage, summary, source]: Entry,
  inherited: Record<string, Options>,
  choose: (invocation: Invocation) => void,
): void {
  let run: Command["run"];
  let declared = inherited;
  const build = (inner: Argv, command: Command) => {
    const { operands = {}, flags = {}, subcommands = [] } = command;
    [run, declared] = [command.run, { ...inherited, ...flags, ...operands }];
    for (const [name, flag] of Object.entries(flags))
      if (!inherited[name]) inner.option(name, flag);
    for (const [name, operand] of Object.entries(operands)) inner.positional(name, operand);
    const passedOn = Object.entries(flags).filter(([, flag]) => flag.global !== false);
    for (const entry of subcommands)
      register(inner, entry, { ...inherited, ...Object.fromEntries(passedOn) }, choose);
    if (!run) inner.demandCommand(1, `Name one of: ${subcommands.flatMap(namesOf).join(", ")}`);
  };
  parser.command(
    usage,
    summary,
    (inner) =>
      typeof source === "function"
        ? source().then((command) => build(inner, command))
        : build(inner, source),
    (parsed) => {
      const values = Object.entries(declared).map(([name, { array, type, coerce }]) => {
        const value = unmarked(parsed[name]);
        return [name, array || type === "array" || coerce ? value : lastOf(value)] as const;
      });
      if (run) choose({ run, args: Object.fromEntries(values), declared });
    },
  );
}

const namesOf = ([usage]: Entry) => [usage].flat().map((spelling) => spelling.replace(/ .*/, ""));

/** yargs lays out a command's help on every run, in case it fails. That is a tenth of a short run. */
function skipUnaskedHelp(parser: Argv): void {
  const inner = parser as unknown as { getInternalMethods(): { getUsageInstance(): object } };
  Object.assign(inner.getInternalMethods().getUsageInstance(), { cacheHelpMessage() {} });
}

/** Resolves to nothing when yargs has answered by itself, as for `--help`. */
async function parse(given: string[], version: string): Promise<Invocation | undefined> {
  let chosen: Invocation | undefined;
  const commandNames = new Set(commands.flatMap(namesOf));
  const words = prepareArguments(given, commandNames);
  refuseMistypedCommand(words, commandNames);
  const parser = yargs(words)
    .scriptName("orca")
    .detectLocale(false)
    .parserConfiguration({
      "camel-case-expansion": false,
      "dot-notation": false,
      "greedy-arrays": false,
      "parse-numbers": false,
      "parse-positional-numbers": false,
    })
    .options(sharedFlags)
    .group([...Object.keys(sharedFlags), "help", "version"], "Shared flags:")
    .version(version)
    .alias({ h: "help", V: "version" })
    .strict()
    .wrap(Math.min(process.stdout.columns || 100, 100))
    .exitProcess(false)
    .fail((message: string | null, error) => {
      const cause = unmarked(message ?? error.message).replaceAll(/\s*\n\s*/g, " ");
      throw new OrcaError(`${cause.replace(/\.$/, "")}. See --help.`);
    });
  skipUnaskedHelp(parser);
  for (const entry of commands) register(parser, entry, sharedFlags, (found) => (chosen = found));
  await parser.parseAsync();
  if (chosen) refuseMisusedFlags(words, chosen.declared);
  return chosen;
}

async function runCommandLine(install: Install, interruption: Interruption): Promise<number> {
  try {
    const invocation = await parse(process.argv.slice(2), install.build.version);
    if (!invocation) return 0;
    const { run, args } = invocation;
    const context = new Context(install, args as Args<typeof sharedFlags>, interruption);
    return (await run(args as never, context)) ?? 0;
  } catch (error) {
    note(`orca: ${messageOf(error)}`);
    return 1;
  }
}

const flushed = (stream: NodeJS.WriteStream) =>
  new Promise((resolve) => (stream.writableLength > 0 ? stream.write("", resolve) : resolve(null)));

export async function main(install: Install): Promise<void> {
  const interruption = new Interruption();
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error) => {
    if (["EPIPE", "ECONNRESET", "EIO"].includes(String(codeOf(error))))
      return interruption.readerLeft();
    note(`orca: Cannot write to stdout: ${error.message}`);
    process.exit(1);
  });
  const code = await runCommandLine(install, interruption);
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  // One more turn of the loop, in which a failed write is reported.
  setImmediate(() => process.exit(code));
}
