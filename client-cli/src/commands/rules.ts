import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/rules";
import { command, group, json, requiredWord } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, printListing } from "../output.ts";

const decisions = { allow: texts.allow, prompt: texts.prompt, deny: texts.deny };

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { rules } = await context.request("rules/list", context.site);
    printListing(rules, {
      json,
      empty: texts.listEmpty(),
      columns: [
        [heads.id(), ({ id }) => id],
        [
          heads.decision(),
          ({ decision, escalate }) =>
            escalate && decision === "allow" ? texts.allowOutside() : labelOf(decisions, decision),
        ],
        [heads.tool(), ({ tool }) => tool],
        [
          heads.where(),
          ({ origin, folder }) =>
            folder ?? (origin === "project" ? texts.thisProject() : texts.everywhere()),
        ],
        [heads.pattern(), ({ pattern }) => pattern ?? texts.anyCall()],
      ],
    });
  },
});

const remove = command({
  operands: { id: requiredWord(texts.removeIdHelp) },
  async run({ id }, context) {
    await context.request("rules/remove", { id });
    note(texts.removed({ id }));
  },
});

export const rules = group(list, [
  ["list", texts.listSummary, list],
  ["remove <id>", texts.removeSummary, remove],
]);
