import { OrcaError } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/memory";
import { origins } from "#protocol/messages/common/states/origin";
import { command, group, json, toggle, word, words } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, print, printJson, printListing } from "../output.ts";

const scopeFlags = {
  user: toggle(texts.userHelp),
  project: { ...toggle(texts.projectHelp), conflicts: "user" },
};

const add = command({
  operands: { text: words(texts.addTextHelp) },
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
      empty: texts.listEmpty(),
      columns: [
        [heads.id(), ({ id }) => id],
        [heads.for(), ({ scope }) => labelOf(origins, scope)],
        [heads.from(), ({ learned }) => (learned ? texts.fromTurn() : texts.fromYou())],
        [heads.fact(), ({ text }) => text],
      ],
    });
  },
});

const forget = command({
  operands: { id: word(texts.forgetIdHelp) },
  flags: {
    all: toggle(texts.forgetAllHelp),
    ...scopeFlags,
    json,
  },
  async run({ id, all, user, json }, context) {
    if (Boolean(id) === Boolean(all)) throw new OrcaError(texts.idOrAll());
    const { forgotten } = await context.request("memory/forget", {
      cwd: context.cwd,
      ...(all ? { all: user ? "user" : "project" } : { id }),
    });
    if (json) return printJson(forgotten);
    note(
      forgotten.map(({ text }) => texts.forgot({ fact: text })).join("\n") ||
        texts.nothingToForget(),
    );
  },
});

export const memory = group(list, [
  ["add <text..>", texts.addSummary, add],
  ["list", texts.listSummary, list],
  ["forget [id]", texts.forgetSummary, forget],
]);
