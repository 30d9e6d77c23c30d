import { expect } from "chai";
import { repairConfig } from "./git-settings.ts";

const place = { file: "/work/shop/.git/modules/lib/config", workspace: "/work/shop" };
const added = (text: string) => repairConfig("", text, place);
const remote = (url: string) => `[remote "a"]\nurl = ${url}\n`;

describe("repairConfig", () => {
  it("allows ordinary addresses, and none that starts a helper or reads as an option", () => {
    for (const url of ["https://a.example/b.git", "git@a.example:b.git", "ssh://[::1]/b", "../-b"])
      expect(added(remote(url)), url).to.equal(undefined);
    for (const url of ["ext::sh", "helper://a", "-oProxyCommand=x:b", "ssh://-oX/b", "me@-oX:b"])
      expect(added(remote(url))?.keys, url).to.deep.equal(["remote.*.url"]);
  });

  it("judges by the value where the key alone does not tell", () => {
    for (const text of ['[submodule "a"]update=merge', "[core]worktree=../../../lib"])
      expect(added(text), text).to.equal(undefined);
    for (const text of [
      '[submodule "a"]update=!x',
      "[core]worktree=/work",
      "[core]worktree=.",
      "[new]key",
    ])
      expect(added(text)?.text, text).to.equal("");
  });

  it("keeps harmless keys and comments, and gives the others their old values", () => {
    const before = "# mine\n[core]\n\tpager = less\n";
    const after =
      '# mine\n[core]\n\tpager = evil\n[user]\n\tname = A\n[filter "x"]\n\tclean = evil';
    expect(repairConfig(before, after, place)).to.deep.equal({
      text: '# mine\n[user]\n\tname = A\n[core]\n\tpager = "less"\n',
      keys: ["core.pager", "filter.*.clean"],
    });
  });

  it("lets a remote go with all its keys, and puts back a file that cannot be read", () => {
    const before = `${remote("../a")}proxy = http://proxy.example\n`;
    expect(repairConfig(before, "", place)).to.equal(undefined);
    expect(repairConfig(before, "[broken", place)?.text).to.equal(before);
  });
});
