import { chmodSync } from "node:fs";
import { expect } from "chai";
import { pathWithout } from "./support/path-without.ts";
import { until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("the project snapshot", () => {
  it("opens the first message with the system, git state, files and commands, once", async () => {
    const manifest = '\uFEFF{"scripts": {"test": "x", "deploy": "y"}}';
    const files = { "package.json": manifest, "pnpm-lock.yaml": "", "src/a.js": "" };
    const w = await createWorld({ files });
    w.write("../tools/pnpm", "");
    chmodSync(w.path("../tools/pnpm"), 0o755);
    w.env.PATH += `:${w.path("../tools")}`;
    await w.ok(["exec", "one"]);
    await w.ok(["exec", "--continue", "two"]);
    const [snapshot] = w.steps()[0].said;
    expect(snapshot).to.match(/^Date: \d{4}-\d\d-\d\d$/m);
    expect(snapshot).to.match(/^System: .*bash/m);
    expect(snapshot).to.include(`Folder: ${w.cwd}`).and.include("Git: branch main");
    expect(snapshot).to.include("Files: README.md package.json src/ pnpm-lock.yaml");
    expect(snapshot).to.match(/^Likely commands: pnpm run test$/m);
    expect(w.steps()[1].text.match(/Likely commands/g)).to.have.length(1);
  });

  it("suggests only commands whose program is there", async () => {
    const files = { "pyproject.toml": "[tool.pytest]", "uv.lock": "", "mix.exs": "" };
    const w = await createWorld({ files });
    w.env.PATH = pathWithout(["uv", "pytest", "python3", "mix"], w.path("../bin"));
    w.write("../bin/python3", "");
    await w.ok(["exec", "hi"]);
    expect(w.steps()[0].said[0]).to.match(/^Likely commands: python3 -m pytest$/m);
  });

  it("names the uncommitted changes", async () => {
    const w = await createWorld();
    w.write("README.md", "changed");
    w.write("néw", "");
    // A loaded machine may miss the deadline for `git status`, and the snapshot then goes without.
    const changes = await until(async () => {
      await w.ok(["exec", "hi"]);
      return /^Git: branch main, (.*)/m.exec(w.steps().at(-1).said[0])?.[1];
    }, "a snapshot with the changes");
    expect(changes).to.equal("2 uncommitted (M README.md, ?? néw)");
  });

  it("stays small in a crowded folder outside git, and quotes odd names", async () => {
    const files = Object.fromEntries(Array.from({ length: 900 }, (_, n) => [`file-${n}`, ""]));
    const w = await createWorld({
      git: false,
      files: { ...files, "a\nGit: b": "", "go.mod": "", "zoo/a": "" },
    });
    await w.ok(["exec", "hi"]);
    const [first] = w.steps();
    expect(first.bytes).to.be.at.most(12_000);
    expect(first.said[0]).to.match(/^Files: README.md go.mod zoo\/ .* and \d+ more$/m);
    expect(first.said[0].match(/^Git: .*/gm)).to.deep.equal(["Git: not a repository"]);
  });

  it("runs no program that the repository's own config names", async () => {
    const w = await createWorld({ files: { ".gitattributes": "* filter=probe" } });
    w.write("README.md", "simple\n");
    w.git("config", "core.fsmonitor", "touch ../ran; false");
    await w.ok(["exec", "one"]);
    w.git("config", "filter.probe.clean", "touch ../ran; cat");
    await w.ok(["exec", "two"]);
    expect(w.has("../ran")).to.equal(false);
  });
});
