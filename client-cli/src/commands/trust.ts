import { resolve } from "node:path";
import { type Result, oneLine } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/trust";
import { trustLevels } from "#protocol/messages/common/states/trust";
import { command, json, word } from "../command.ts";
import { print, printJson, printListing } from "../output.ts";

const folder = word(texts.folderHelp);

function report(trust: Result<"trust/get">, asJson: boolean | undefined): void {
  if (asJson) return printJson(trust);
  const { level, folder, decidedBy, offers, runs, confirmed } = trust;
  const isTrusted = level === "trusted";
  const isInherited = decidedBy && decidedBy !== folder;
  if (level === "unknown") print(texts.undecided({ folder }));
  else if (isInherited)
    print((isTrusted ? texts.trustedThrough : texts.untrustedThrough)({ folder, decidedBy }));
  else print((isTrusted ? texts.trusted : texts.untrusted)({ folder }));
  if (level === "unknown") print(texts.onlySafeParts());
  if (offers.length > 0)
    print((isTrusted ? texts.loads : texts.skips)({ parts: offers.join(", ") }));
  if (runs.length === 0) return;
  print(isTrusted && confirmed ? texts.runs() : texts.wouldRun());
  for (const line of runs) print(`  ${oneLine(line)}`);
}

/** Without a level, it only reports. */
const trustCommand = (level?: "trusted" | "untrusted") =>
  command({
    operands: { folder },
    flags: { json },
    async run({ folder = ".", json }, context) {
      const cwd = resolve(context.cwd, folder);
      report(
        await (level
          ? context.request("trust/set", { cwd, level })
          : context.request("trust/get", { cwd })),
        json,
      );
    },
  });

const list = command({
  flags: { json },
  async run({ json }, context) {
    printListing((await context.request("trust/list", {})).folders, {
      json,
      empty: texts.listEmpty(),
      columns: [
        [heads.state(), ({ level }) => trustLevels[level]()],
        [heads.folder(), ({ folder }) => folder],
      ],
    });
  },
});

export const trust = command({
  flags: { json },
  run: async ({ json }, context) =>
    report(await context.request("trust/get", { cwd: context.cwd }), json),
  subcommands: [
    ["show [folder]", texts.showSummary, trustCommand()],
    ["list", texts.listSummary, list],
    ["add [folder]", texts.addSummary, trustCommand("trusted")],
    ["remove [folder]", texts.removeSummary, trustCommand("untrusted")],
  ],
});
