import { readdirSync } from "node:fs";
import { TYPE, parse } from "@formatjs/icu-messageformat-parser";
import { expect } from "chai";

interface Definition {
  /** From this folder, as in "cli/task.ts". */
  file: string;
  id: string;
  english: string;
}

/** The catalogue keeps only an id's last definition, so each is noted as it is made. */
async function loadAreas(): Promise<Definition[]> {
  const files = readdirSync(new URL(".", import.meta.url), { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => /\/.*(?<!\.test)\.ts$/.test(name));
  // Loaded as the areas are: `require` would give another copy of it.
  const { catalogue } = await import("./message.ts");
  const definitions: Definition[] = [];
  for (const file of files) {
    // Whatever it imports is loaded first. The query then runs the file alone, once more.
    await import(`./${file}`);
    catalogue.set = (id, english) => (definitions.push({ file, id, english }), catalogue);
    await import(`./${file}?again`).finally(() => Reflect.deleteProperty(catalogue, "set"));
    expect(definitions.at(-1)?.file, "a file with no entries").to.equal(file);
  }
  return definitions;
}

const literalsOf = (elements: ReturnType<typeof parse>): string[] =>
  elements.flatMap((element) => {
    if (element.type === TYPE.literal) return [element.value];
    const branches = "options" in element ? Object.values(element.options) : [];
    return branches.flatMap(({ value }) => literalsOf(value));
  });

function faultOfEntry(english: string): string | undefined {
  try {
    const literals = literalsOf(parse(english, { ignoreTag: true }));
    const isSwallowed = literals.some((text) => /\{\s*\w+\s*[,}]/.test(text));
    return isSwallowed || /(?<!')'#/.test(english)
      ? "an apostrophe swallows a placeholder"
      : undefined;
  } catch {
    return "it does not parse";
  }
}

function faultsOf(definitions: Definition[]): string[] {
  const seen = new Set<string>();
  return definitions.flatMap(({ file, id, english }) => {
    const area = file.replace(/\.ts$/, "").replaceAll("/", ".");
    const faults = [
      seen.has(id) && "it is defined twice",
      !id.startsWith(`${area}.`) && `its area must be named ${area}`,
      faultOfEntry(english),
    ];
    seen.add(id);
    return faults.filter(Boolean).map((fault) => `${id}: ${fault}`);
  });
}

describe("the catalogue", () => {
  it("has only sound entries", async () => {
    const definitions = await loadAreas();
    expect(definitions.map(({ id }) => id)).to.include("cli.commands.exec");
    expect(faultsOf(definitions)).to.deep.equal([]);
  });

  it("would be failed for each kind of fault", () => {
    const entries = [
      ["cli.a.fine", "It's {name}'s, and ''{name}'' has {n, plural, one {# file} other {# files}}"],
      ["cli.a.fine", "Again"],
      ["cli.b.moved", "Elsewhere"],
      ["cli.a.open", "No {name"],
      ["cli.a.noOther", "{n, plural, one {# file}}"],
      ["cli.a.quoted", "No '{name}' here"],
      ["cli.a.inBranch", "{n, plural, other {No '{name}' here}}"],
      ["cli.a.count", "{n, plural, other {Only '#' files}}"],
    ] as const;
    const definitions = entries.map(([id, english]) => ({ file: "cli/a.ts", id, english }));
    expect(faultsOf(definitions)).to.deep.equal([
      "cli.a.fine: it is defined twice",
      "cli.b.moved: its area must be named cli.a",
      "cli.a.open: it does not parse",
      "cli.a.noOther: it does not parse",
      "cli.a.quoted: an apostrophe swallows a placeholder",
      "cli.a.inBranch: an apostrophe swallows a placeholder",
      "cli.a.count: an apostrophe swallows a placeholder",
    ]);
  });
});
