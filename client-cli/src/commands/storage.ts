import { OrcaError } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/storage";
import { sizeText } from "#protocol/text/sizes";
import { type Help, command, json, lastOf, text, toggle } from "../command.ts";
import { note, printJson, printListing } from "../output.ts";

const MS_PER = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

function bytesIn(given: string): number {
  const [, number, unit = ""] =
    /^(\d{1,12}(?:\.\d+)?) ?(?:([KMGT])(?:i?B)?|B)?$/i.exec(given) ?? [];
  if (!number) throw new OrcaError(texts.badSize({ given }));
  const power = unit ? "KMGT".indexOf(unit.toUpperCase()) + 1 : 0;
  return Math.round(Number(number) * 1024 ** power);
}

function millisecondsIn(given: string): number {
  const [, number, unit] = /^(\d{1,6}(?:\.\d+)?)([smhdw])$/.exec(given) ?? [];
  const each = Object.entries(MS_PER).find(([name]) => name === unit)?.[1];
  if (!each) throw new OrcaError(texts.badAge({ given }));
  return Math.round(Number(number) * each);
}

const parsed = (help: Help, parse: (given: string) => number) =>
  ({
    requiresArg: true,
    help,
    coerce: (given: string | string[]) => parse(lastOf(given)),
  }) as const;

const prune = command({
  flags: {
    "older-than": parsed(texts.pruneOlderThanHelp, millisecondsIn),
    "max-size": parsed(texts.pruneMaxSizeHelp, bytesIn),
    kind: {
      ...text(texts.pruneKindHelp),
      array: true,
      choices: ["snapshots", "mirrors", "output", "logs", "images"],
    },
    "dry-run": toggle(texts.pruneDryRunHelp),
    json,
  },
  async run(
    { "older-than": olderThanMs, "max-size": maxBytes, "dry-run": dryRun, ...args },
    context,
  ) {
    if (olderThanMs === undefined && maxBytes === undefined)
      throw new OrcaError(texts.needsLimit());
    const params = { olderThanMs, maxBytes, dryRun, kinds: args.kind };
    const { pruned } = await context.request("storage/prune", params);
    printListing(pruned, {
      json: args.json,
      empty: texts.pruneEmpty(),
      columns: [
        [heads.kind(), ({ kind }) => kind],
        [heads.items(), ({ items }) => String(items)],
        [dryRun ? heads.wouldFree() : heads.freed(), ({ bytes }) => sizeText(bytes)],
      ],
    });
  },
});

export const storage = command({
  flags: { json },
  subcommands: [["prune", texts.pruneSummary, prune]],
  async run({ json }, context) {
    const { spaces } = await context.request("storage/usage", {});
    if (json) return printJson(spaces);
    printListing(spaces, {
      json,
      empty: texts.storageEmpty(),
      columns: [
        [heads.kind(), ({ kind }) => kind],
        [heads.size(), ({ bytes }) => sizeText(bytes)],
        [
          heads.cap(),
          ({ capBytes }) => (capBytes === undefined ? texts.noCap() : sizeText(capBytes)),
        ],
        [heads.holds(), ({ description }) => description],
      ],
    });
    const total = sizeText(spaces.reduce((sum, { bytes }) => sum + bytes, 0));
    note(texts.total({ total }));
  },
});
