import { spawnSync } from "node:child_process";
import { expect } from "chai";
import { parseGitConfig, settingText } from "./git-config.ts";

/** As `git config --list -z` prints them. */
const listed = (text: string) =>
  parseGitConfig(text)
    ?.map(({ section, subsection, name, value }) => {
      const key = [section, subsection, name].filter((part) => part !== undefined).join(".");
      return `${key}${value === undefined ? "" : `\n${value}`}\0`;
    })
    .join("");

function listedByGit(input: string) {
  const { status, stdout } = spawnSync("git", ["config", "--list", "-z", "--file", "-"], { input });
  return status === 0 ? stdout.toString() : undefined;
}

describe("parseGitConfig", () => {
  it("reads files as users save them", () => {
    const text = '[Core]\n\tbare\n[remote "A\\"b"] url = "x # y" z ; note\n[a.B]\nc = one\\\n two';
    for (const saved of [text, `\uFEFF${text}\n`, text.replaceAll("\n", "\r\n")])
      expect(listed(saved)).to.equal('core.bare\0remote.A"b.url\nx # y z\0a.b.c\none two\0');
  });

  it("never reads a text otherwise than git, and writes each setting back the same", () => {
    const pieces = [
      "[a]",
      '[b "c"]',
      "k = v",
      "\nk=",
      "\n",
      "\n",
      "\r\n",
      "\r",
      " ",
      "\\",
      '"',
      "#",
      "\\\n",
      "n",
    ];
    let [seed, accepted] = [17, 0];
    const pick = () => pieces[(seed = (seed * 48_271) % 2_147_483_647) % pieces.length];
    // Versions of git differ in which blank they keep inside a value.
    const plain = (text?: string) => text?.replaceAll("\r", " ");
    for (let round = 0; round < 300; round++) {
      const text = `[s]\nk=${Array.from({ length: 7 }, pick).join("")}`;
      const settings = parseGitConfig(text);
      if (!settings) continue;
      accepted++;
      expect(plain(listed(text)), JSON.stringify(text)).to.equal(plain(listedByGit(text)));
      expect(listed(settings.map(settingText).join(""))).to.equal(listed(text));
    }
    expect(accepted).to.be.above(50);
  });
});
