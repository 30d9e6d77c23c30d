import { OrcaError } from "#protocol";
import { command, group, json, toggle, word, words } from "../command.ts";
import { note, print, printJson, printListing } from "../output.ts";

const scopeFlags = {
  user: toggle("For you, in every project"),
  project: { ...toggle("For this project (the default)"), conflicts: "user" },
};

const add = command({
  operands: { text: words("The fact, in a sentence") },
  flags: { ...scopeFlags, json },
  async run({ text, user, json }, context) {
    const { fact } = await context.request("memory/add", {
      cwd: context.cwd,
      text: text.join(" "),
      scope: user ? "user" : "project",
      env: context.sessionEnv,
    });
    if (json) printJson(fact);
    else print(fact.id);
  },
});

const list = command({
  flags: { json },
  async run({ json }, context) {
    printListing((await context.request("memory/list", { cwd: context.cwd })).facts, {
      json,
      empty: "Nothing is remembered here. Add a fact with `orca memory add TEXT`.",
      columns: {
        ID: ({ id }) => id,
        FOR: ({ scope }) => scope,
        FROM: ({ learned }) => (learned ? "a turn" : "you"),
        FACT: ({ text }) => text,
      },
    });
  },
});

const forget = command({
  operands: { id: word("An id from `orca memory list`") },
  flags: {
    all: toggle("Every fact of the project or, with --user, of yours"),
    ...scopeFlags,
    json,
  },
  async run({ id, all, user, json }, context) {
    if (Boolean(id) === Boolean(all)) throw new OrcaError("Give either a fact's id or --all.");
    const { forgotten } = await context.request("memory/forget", {
      cwd: context.cwd,
      ...(all ? { all: user ? "user" : "project" } : { id }),
    });
    if (json) return printJson(forgotten);
    note(
      forgotten.map(({ text }) => `Forgot: ${text}`).join("\n") || "There was nothing to forget.",
    );
  },
});

export const memory = group(list, [
  ["add <text..>", "Remember a fact", add],
  ["list", "List what is remembered for you and this project", list],
  ["forget [id]", "Delete a fact, or all of them", forget],
]);
