import { OrcaError } from "#protocol";
import { command, json, lastOf, text, toggle } from "../command.ts";
import { note, printJson, printListing } from "../output.ts";

const SIZE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];
const MS_PER = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

function sizeText(bytes: number): string {
  const power = Math.min(SIZE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${SIZE_UNITS[power]}`;
}

function bytesIn(given: string): number {
  const [, number, unit = ""] =
    /^(\d{1,12}(?:\.\d+)?) ?(?:([KMGT])(?:i?B)?|B)?$/i.exec(given) ?? [];
  if (!number) throw new OrcaError(`--max-size takes a size such as 500M or 2G, not "${given}".`);
  const power = unit ? "KMGT".indexOf(unit.toUpperCase()) + 1 : 0;
  return Math.round(Number(number) * 1024 ** power);
}

function millisecondsIn(given: string): number {
  const [, number, unit] = /^(\d{1,6}(?:\.\d+)?)([smhdw])$/.exec(given) ?? [];
  const each = Object.entries(MS_PER).find(([name]) => name === unit)?.[1];
  if (!each) throw new OrcaError(`--older-than takes an age such as 12h or 30d, not "${given}".`);
  return Math.round(Number(number) * each);
}

const parsed = (describe: string, parse: (given: string) => number) =>
  ({
    requiresArg: true,
    describe,
    coerce: (given: string | string[]) => parse(lastOf(given)),
  }) as const;

const prune = command({
  flags: {
    "older-than": parsed("Remove what is older than this, as in 30d", millisecondsIn),
    "max-size": parsed("Remove the oldest until the rest fits in this, as in 500M", bytesIn),
    kind: {
      ...text("Only this kind; may be repeated"),
      array: true,
      choices: ["snapshots", "mirrors", "output", "logs", "images"],
    },
    "dry-run": toggle("Only say what would be removed"),
    json,
  },
  async run(
    { "older-than": olderThanMs, "max-size": maxBytes, "dry-run": dryRun, ...args },
    context,
  ) {
    if (olderThanMs === undefined && maxBytes === undefined)
      throw new OrcaError("Say what to prune, with --older-than, --max-size or both.");
    const params = { olderThanMs, maxBytes, dryRun, kinds: args.kind };
    const { pruned } = await context.request("storage/prune", params);
    printListing(pruned, {
      json: args.json,
      empty: "There is nothing to prune.",
      columns: {
        KIND: ({ kind }) => kind,
        ITEMS: ({ items }) => String(items),
        [dryRun ? "WOULD FREE" : "FREED"]: ({ bytes }) => sizeText(bytes),
      },
    });
  },
});

export const storage = command({
  flags: { json },
  subcommands: [["prune", "Remove old snapshots, command output and logs", prune]],
  async run({ json }, context) {
    const { spaces } = await context.request("storage/usage", {});
    if (json) return printJson(spaces);
    printListing(spaces, {
      json,
      empty: "Nothing is stored.",
      columns: {
        KIND: ({ kind }) => kind,
        SIZE: ({ bytes }) => sizeText(bytes),
        CAP: ({ capBytes }) => (capBytes === undefined ? "none" : sizeText(capBytes)),
        HOLDS: ({ description }) => description,
      },
    });
    const total = sizeText(spaces.reduce((sum, { bytes }) => sum + bytes, 0));
    note(`${total} in all. \`orca storage prune --older-than 30d --dry-run\` shows what could go.`);
  },
});
