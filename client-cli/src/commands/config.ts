import { join } from "node:path";
import { OrcaError, isObject, orcaHomeOf } from "#protocol";
import { texts } from "#protocol/messages/cli/config";
import { command, json, requiredWord } from "../command.ts";
import type { Context } from "../context.ts";
import { note, print, printJson, warn } from "../output.ts";

const key = requiredWord(texts.keyHelp);

const read = (context: Context) => context.request("config/read", context.folderParams);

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
    if (leaves.length === 0) note(texts.nothingSet({ path }));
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
    if (value === undefined) throw new OrcaError(texts.notSet({ key }));
    if (typeof value === "string" && !json) print(value);
    else printJson(value);
  },
});

const set = command({
  operands: { key, value: requiredWord(texts.setValueHelp) },
  flags: { json },
  async run({ key, value, json }, context) {
    await context.request("config/set", { key, value, ...context.folderParams });
    if (json) return printJson({ key });
    note(texts.set({ key }));
  },
});

const unset = command({
  operands: { key },
  flags: { json },
  async run({ key, json }, context) {
    const { removed } = await context.request("config/unset", { key });
    if (json) return printJson({ key, removed });
    note(removed ? texts.removed({ key }) : texts.notInFile({ key }));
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
    ["list", texts.listSummary, list],
    ["get <key>", texts.getSummary, get],
    ["set <key> <value>", texts.setSummary, set],
    ["unset <key>", texts.unsetSummary, unset],
    ["path", texts.pathSummary, path],
  ],
} satisfies typeof list;
