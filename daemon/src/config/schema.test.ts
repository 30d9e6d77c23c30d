import { readFileSync } from "node:fs";
import { expect } from "chai";
import { ConfigFile } from "./schema.ts";

describe("the keys of config.toml", () => {
  it("each have a row in docs/configuration.md", () => {
    const page = readFileSync(new URL("../../../docs/configuration.md", import.meta.url), "utf8");
    const firstCells = page.match(/^\| `[^|]*/gm);
    const keys = Object.entries(ConfigFile.properties).flatMap(([name, { properties }]) =>
      properties ? Object.keys(properties).map((inner) => [name, inner]) : [[name]],
    );
    const hasRow = (parts) => firstCells.some((cell) => parts.every((part) => cell.includes(part)));
    expect(keys.filter((parts) => !hasRow(parts))).to.deep.equal([]);
  });
});
