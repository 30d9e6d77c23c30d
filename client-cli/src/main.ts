import type { Argv } from "yargs";
import yargs from "yargs/yargs";
import { type Install, OrcaError, codeOf, messageOf } from "#protocol";
import { texts } from "#protocol/messages/cli/usage";
import { prepareArguments, refuseMisusedFlags, unmarked } from "./arguments.ts";
import { type Args, type Command, type Entry, type Flags, lastOf } from "./command.ts";
import { commands } from "./commands/index.ts";
import { Context, sharedFlags } from "./context.ts";
import { Interruption } from "./interruption.ts";
import { complain } from "./output.ts";
import { refuseMistypedCommand } from "./typos.ts";
import { type Reached, described, explain, helpLabels } from "./usage.ts";

interface Invocation {
  run: Command["run"];
  args: Record<string, unknown>;
  declared: Flags;
}

interface Observer {
  reach(command: Reached): void;
  choose(invocation: Invocation): void;
}

/** A command's file is evaluated only when it is the one in use. */
function register(
  parser: Argv,
  [usage, summary, source]: Entry,
  parent: { path: string; flags: Flags },
  observer: Observer,
): void {
  let run: Command["run"] | undefined;
  let declared = parent.flags;
  const build = (inner: Argv, command: Command) => {
    const { operands = {}, flags = {}, subcommands = [] } = command;
    [run, declared] = [command.run, { ...parent.flags, ...flags, ...operands }];
    const [spelling = ""] = [usage].flat();
    observer.reach({
      usage: `${parent.path} ${spelling.replace("$0 ", "")}`,
      declared,
      subcommands: subcommands.flatMap(namesOf),
    });
    for (const [name, operand] of Object.entries(operands))
      inner.positional(name, described(operand));
    for (const [name, flag] of Object.entries(flags))
      if (!parent.flags[name]) inner.option(name, described(flag));
    // A group of the command's own is listed before the shared one.
    inner.group(Object.keys(flags), texts.flagsHeading());
    const passedOn = Object.entries(flags).filter(([, flag]) => flag.global !== false);
    const asParent = {
      path: `${parent.path} ${spelling.replace(/ .*/, "")}`,
      flags: { ...parent.flags, ...Object.fromEntries(passedOn) },
    };
    for (const entry of subcommands) register(inner, entry, asParent, observer);
  };
  parser.command(
    usage,
    summary(),
    (inner) =>
      typeof source === "function"
        ? source().then((command) => build(inner, command))
        : build(inner, source),
    (parsed) => {
      const values = Object.entries(declared).map(([name, { array, type, coerce }]) => {
        const value = unmarked(parsed[name]);
        return [name, array || type === "array" || coerce ? value : lastOf(value)] as const;
      });
      if (run) observer.choose({ run, args: Object.fromEntries(values), declared });
    },
  );
}

const namesOf = ([usage]: Entry) => [usage].flat().map((spelling) => spelling.replace(/ .*/, ""));

/** yargs lays out a command's help on every run, in case it fails. That is a tenth of a short run. */
function skipUnaskedHelp(parser: Argv): void {
  const inner = parser as unknown as { getInternalMethods(): { getUsageInstance(): object } };
  Object.assign(inner.getInternalMethods().getUsageInstance(), { cacheHelpMessage() {} });
}

/** The method is missing from yargs' type declarations. */
function hideTypesInHelp(parser: Argv): void {
  const inner = parser as unknown as { usageConfiguration(settings: object): void };
  inner.usageConfiguration({ "hide-types": true });
}

/** Resolves to nothing when yargs has answered by itself, as for `--help`. */
async function parse(given: string[], version: string): Promise<Invocation | undefined> {
  let chosen: Invocation | undefined;
  let reached: Reached = { usage: "orca", declared: sharedFlags, subcommands: [] };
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
    .updateStrings(helpLabels())
    .options(
      Object.fromEntries(
        Object.entries(sharedFlags).map(([name, flag]) => [name, described(flag)]),
      ),
    )
    .group([...Object.keys(sharedFlags), "help", "version"], texts.sharedFlagsHeading())
    .version(version)
    .alias({ h: "help", V: "version" })
    .strict()
    .wrap(Math.min(process.stdout.columns || 100, 100))
    .exitProcess(false)
    .fail(false);
  skipUnaskedHelp(parser);
  hideTypesInHelp(parser);
  const observer: Observer = {
    reach: (command) => (reached = command),
    choose: (invocation) => (chosen = invocation),
  };
  // Registering a command takes time, and the first word usually rules out all the others.
  const named = commands.filter((entry) => namesOf(entry).includes(words[0] ?? ""));
  for (const entry of named.length > 0 ? named : commands)
    register(parser, entry, { path: "orca", flags: sharedFlags }, observer);
  try {
    await parser.parseAsync();
  } catch (error) {
    throw new OrcaError(explain(unmarked(messageOf(error)), unmarked(words), reached));
  }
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
    complain(messageOf(error));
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
    complain(texts.cannotWrite({ cause: error.message }));
    process.exit(1);
  });
  const code = await runCommandLine(install, interruption);
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  // One more turn of the loop, in which a failed write is reported.
  setImmediate(() => process.exit(code));
}
