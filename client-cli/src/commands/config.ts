import { join } from "node:path";
import { OrcaError, isObject, orcaHomeOf } from "#protocol";
import { command, json, requiredWord } from "../command.ts";
import type { Context } from "../context.ts";
import { note, print, printJson, warn } from "../output.ts";

const key = requiredWord("A dotted key, such as budget.max_turns");

const read = (context: Context) => context.request("config/read", context.site);

/** Every table and value, by its dotted key. */
function flatten(table: object, prefix = ""): [string, unknown][] {
  return Object.entries(table).flatMap(([name, value]: [string, unknown]) => {
    const dotted = prefix + (/^[\w-]+$/.test(name) ? name : JSON.stringify(name));
    return [[dotted, value], ...(isObject(value) ? flatten(value, `${dotted}.`) : [])];
  });
}

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { values, warnings, path } = await read(context);
    warnings.forEach(warn);
    if (json) return printJson(values);
    const leaves = flatten(values).filter(([, value]) => !isObject(value));
    if (leaves.length === 0) note(`Nothing is set, so the defaults apply. Your file is ${path}.`);
    for (const [name, value] of leaves) print(`${name} = ${JSON.stringify(value)}`);
  },
});

const get = command({
  operands: { key },
  flags: { json },
  async run({ key, json }, context) {
    const unquoted = (name: string) => name.replaceAll(/["']/g, "");
    const [, value] =
      flatten((await read(context)).values).find(([name]) => unquoted(name) === unquoted(key)) ??
      [];
    if (value === undefined) throw new OrcaError(`${key} is not set.`);
    if (typeof value === "string" && !json) print(value);
    else printJson(value);
  },
});

const set = command({
  operands: { key, value: requiredWord("Text, or a TOML number, boolean, list or table") },
  flags: { json },
  async run({ key, value, json }, context) {
    await context.request("config/set", { key, value, ...context.site });
    if (json) return printJson({ key });
    note(`Set ${key}.`);
  },
});

const unset = command({
  operands: { key },
  flags: { json },
  async run({ key, json }, context) {
    const { removed } = await context.request("config/unset", { key });
    if (json) return printJson({ key, removed });
    note(removed ? `Removed ${key}.` : `Your config.toml does not set ${key}.`);
  },
});

/** It needs no daemon here, so it also works when the file is broken. */
const path = command({
  flags: { json },
  async run({ json }, context) {
    const path = context.remote
      ? (await read(context)).path
      : join(orcaHomeOf(context.env), "config.toml");
    if (json) printJson({ path });
    else print(path);
  },
});

export const config = {
  ...list,
  subcommands: [
    ["list", "Show what is set for this folder, with secrets hidden", list],
    ["get <key>", "Show one value", get],
    ["set <key> <value>", "Set a key in your config.toml", set],
    ["unset <key>", "Remove a key from your config.toml", unset],
    ["path", "Print the path of your config.toml", path],
  ],
} satisfies typeof list;
