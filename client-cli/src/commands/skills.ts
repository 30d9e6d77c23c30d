import { oneLine } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/skills";
import { origins } from "#protocol/messages/common/states/origin";
import { command, json, requiredWord } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, print, printJson, printListing, warn } from "../output.ts";

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { skills, problems } = await context.request("skills/list", context.folderParams);
    problems.forEach(warn);
    printListing(skills, {
      json,
      empty: texts.listEmpty(),
      columns: [
        [heads.id(), ({ id }) => id],
        [
          heads.from(),
          ({ origin, enabled }) =>
            enabled ? labelOf(origins, origin) : texts.off({ origin: labelOf(origins, origin) }),
        ],
        [heads.description(), ({ description }) => oneLine(description, 100)],
      ],
    });
  },
});

const switchTo = (enabled: boolean) =>
  command({
    operands: { id: requiredWord(texts.idHelp) },
    flags: { json },
    async run({ id, json }, context) {
      await context.request("skills/enable", { ...context.folderParams, id, enabled });
      if (json) return printJson({ id, enabled });
      note(enabled ? texts.enabled({ id }) : texts.disabled({ id }));
    },
  });

const show = command({
  operands: { id: requiredWord(texts.idHelp) },
  async run({ id }, context) {
    print((await context.request("skills/read", { ...context.folderParams, id })).text.trimEnd());
  },
});

export const skills = {
  ...list,
  subcommands: [
    ["list", texts.listSummary, list],
    ["show <id>", texts.showSummary, show],
    ["enable <id>", texts.enableSummary, switchTo(true)],
    ["disable <id>", texts.disableSummary, switchTo(false)],
  ],
} satisfies typeof list;
