import { command, group, json, requiredWord } from "../command.ts";
import { note, printListing } from "../output.ts";

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { rules } = await context.request("rules/list", context.site);
    printListing(rules, {
      json,
      empty:
        'There are no rules. Answer an approval with "always", or add [[permissions.rules]] to config.toml.',
      columns: {
        ID: ({ id }) => id,
        DECISION: ({ decision, escalate }) =>
          escalate && decision === "allow" ? "allow outside the sandbox" : decision,
        TOOL: ({ tool }) => tool,
        WHERE: ({ origin, folder }) =>
          folder ?? (origin === "project" ? "this project" : "everywhere"),
        PATTERN: ({ pattern }) => pattern ?? "(any call)",
      },
    });
  },
});

const remove = command({
  operands: { id: requiredWord("An id from `orca rules list`") },
  async run({ id }, context) {
    await context.request("rules/remove", { id });
    note(`Removed rule ${id}. A turn that is running keeps it until it ends.`);
  },
});

export const rules = group(list, [
  ["list", "List the permission rules", list],
  ["remove <id>", "Remove a rule from your config", remove],
]);
