import { oneLine } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/skills";
import { origins } from "#protocol/messages/common/states/origin";
import { command, json } from "../command.ts";
import { labelOf } from "../label.ts";
import { printListing, warn } from "../output.ts";

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { skills, problems } = await context.request("skills/list", context.site);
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

export const skills = {
  ...list,
  subcommands: [["list", texts.listSummary, list]],
} satisfies typeof list;
