import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/rules";
import { command, group, json, requiredWord, toggle, word } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, printListing } from "../output.ts";

const decisions = { allow: texts.allow, prompt: texts.prompt, deny: texts.deny };

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { rules } = await context.request("rules/list", context.folderParams);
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

const adding = (decision: keyof typeof decisions) =>
  command({
    operands: { tool: requiredWord(texts.toolHelp), pattern: word(texts.patternHelp) },
    flags: { here: toggle(texts.hereHelp) },
    async run({ tool, pattern, here }, context) {
      const folder = here
        ? (await context.request("trust/get", { cwd: context.cwd })).folder
        : undefined;
      note(texts.added(await context.request("rules/add", { tool, pattern, folder, decision })));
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
  ["allow <tool> [pattern]", texts.allowSummary, adding("allow")],
  ["prompt <tool> [pattern]", texts.promptSummary, adding("prompt")],
  ["deny <tool> [pattern]", texts.denySummary, adding("deny")],
  ["remove <id>", texts.removeSummary, remove],
]);
