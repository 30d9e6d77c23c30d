import { oneLine } from "#protocol";
import { command, json } from "../command.ts";
import { printListing, warn } from "../output.ts";

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { skills, problems } = await context.request("skills/list", context.site);
    problems.forEach(warn);
    printListing(skills, {
      json,
      empty: "There are no skills.",
      columns: {
        ID: ({ id }) => id,
        FROM: ({ origin, enabled }) => (enabled ? origin : `${origin} (off)`),
        DESCRIPTION: ({ description }) => oneLine(description, 100),
      },
    });
  },
});

export const skills = {
  ...list,
  subcommands: [["list", "List this folder's skills", list]],
} satisfies typeof list;
