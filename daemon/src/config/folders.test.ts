import { expect } from "chai";
import { type Kind, foldersOf } from "./folders.ts";

const HOME = "/no-such/me";

function folders(kind: Kind, trust = {}, workspace = "/no-such/repo"): string[] {
  const config = { home: `${HOME}/.orca`, trusted: false, ...trust };
  return foldersOf(kind, { workspace, env: { HOME }, config }).map(
    ({ origin, path }) => `${origin} ${path.replace("/no-such/", "")}`,
  );
}

describe("the folders of a kind", () => {
  it("go from the user's shared one to the project's own", () => {
    expect(folders("skills")).to.deep.equal([
      "user me/.agents/skills",
      "user me/.orca/skills",
      "project repo/.agents/skills",
      "project repo/.orca/skills",
    ]);
    expect(folders("instructions")).to.deep.equal(["user me/.orca", "project repo"]);
  });

  it("include a project's programs only once it is trusted", () => {
    for (const kind of ["agents", "tools", "workflows", "plugins"] as const) {
      const [own, project] = [`user me/.orca/${kind}`, `project repo/.orca/${kind}`];
      expect(folders(kind)).to.deep.equal([own]);
      expect(folders(kind, { trusted: true })).to.deep.equal([own, project]);
    }
  });

  it("include nothing of a project that is marked untrusted", () => {
    for (const kind of ["instructions", "rules", "skills"] as const) {
      expect(folders(kind).join()).to.include("project");
      expect(folders(kind, { distrusted: true }).join()).not.to.include("project");
    }
  });

  it("are the user's alone for someone who works in their home folder", () => {
    const atHome = (kind: Kind) => folders(kind, { trusted: true }, HOME);
    expect(atHome("skills")).to.deep.equal(["user me/.agents/skills", "user me/.orca/skills"]);
    expect(atHome("rules")).to.deep.equal([]);
  });
});
