import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { accessAt, layersOf } from "../sandbox/boundary.ts";
import { isHidden, placesOf } from "./places.ts";

describe("the home's dot files", () => {
  let home;
  beforeEach(
    () => (home = join(realpathSync(mkdtempSync(join(tmpdir(), "orca-places-"))), "home")),
  );
  afterEach(() => rmSync(dirname(home), { recursive: true }));

  const at = (name) => join(home, name);
  function put(name, content = "") {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
  }
  function link(name, target) {
    mkdirSync(dirname(at(name)), { recursive: true });
    symlinkSync(target, at(name));
  }
  const placesWith = ({ env = {}, workspace = "shop", sandbox = {} } = {}) =>
    placesOf({
      workspace: at(workspace),
      env: { HOME: home, ...env },
      config: { home: at(".orca"), sandbox },
    });

  /** The file tools and the sandbox must agree. */
  function expectView({ hidden, open }, setup?) {
    for (const name of [...hidden, ...open]) if (!existsSync(at(name))) put(name);
    const places = placesWith(setup);
    const layers = layersOf({ ...places, temp: [], frozen: [] });
    for (const name of [...hidden, ...open]) {
      const seen = [isHidden(at(name), places), accessAt(at(name), layers) === "none"];
      expect(seen, name).to.deep.equal([hidden.includes(name), hidden.includes(name)]);
    }
    return places;
  }

  it("are hidden, but for toolchains, caches, settings of git and package managers, and skills", () => {
    expectView({
      hidden: [
        ".bashrc",
        ".shipit/login",
        ".config/shipit/login",
        ".config/git/credentials",
        ".cargo/credentials.toml",
        ".cache/huggingface/token",
        ".local/share/shipit/login",
        ".claude/settings.json",
        ".orca/auth.json",
      ],
      open: [
        "notes/.todo",
        ".nvm/versions/node/bin/node",
        ".cargo/config.toml",
        ".cache/pip/wheel",
        ".local/share/uv/python/bin/python",
        ".config/git/ignore",
        ".config/pip/pip.conf",
        ".npmrc",
        ".tool-versions",
        ".agents/skills/a/SKILL.md",
        ".orca/worktrees/a/file",
      ],
    });
  });

  it("are hidden from the file tools as soon as they appear, and cost no mount until then", () => {
    put(".config/shipit/login");
    const places = placesWith();
    expect(isHidden(at(".later/login"), places)).to.equal(true);
    expect(isHidden(at(".npm/_cacache"), places)).to.equal(false);
    expect(places.hidden).not.to.include(at(".later"));
    expect(places.exposed.filter((path) => !path.includes(".orca"))).to.deep.equal([]);
  });

  it("spare what git's settings name, the PATH's programs, the workspace and writable folders", () => {
    put(".gitconfig", '[includeIf "gitdir:~/"]\r\n\tpath = .work/git.inc\r\n');
    put(".work/git.inc", '[core]\nexcludesFile = "~/.work/my ignores" # mine');
    link(".local/bin/tool", "../share/tool/1.0/bin/tool");
    expectView(
      {
        hidden: [".work/login", ".fly/config.yml", ".local/share/tool/login", ".code/other/a"],
        open: [
          ".work/git.inc",
          ".work/my ignores",
          ".fly/bin/fly",
          ".local/share/tool/1.0/bin/tool",
          ".local/share/tool/1.0/lib/tool.so",
          ".code/shop/.env",
          ".data/cache/a",
        ],
      },
      {
        env: { PATH: [home, at(".fly/bin"), at(".local/bin")].join(":") },
        workspace: ".code/shop",
        sandbox: { writable: ["~/.data/cache"] },
      },
    );
  });

  it("stay hidden where the user hid them, and when the home is the workspace", () => {
    expectView(
      { hidden: [".bashrc", ".config/git/config", ".nvm/a"], open: ["notes.txt"] },
      { workspace: ".", sandbox: { hidden: ["~/.config", "~/.nvm"] } },
    );
  });

  it("are followed to where variables and links move them", () => {
    link(".bashrc", "dotfiles/bashrc");
    link(".gitconfig", "dotfiles/gitconfig");
    link(".config/shipit", "../dotfiles/shipit");
    link(".python_history", "/dev/null");
    link(".self", ".");
    link(".orca/AGENTS.md", "../.team/rules.md");
    link(".agents/skills/deploy", "../../.team/deploy");
    for (const name of [".team/rules.md", ".team/deploy/SKILL.md"]) put(name);
    const places = expectView(
      {
        hidden: [
          "dotfiles/bashrc",
          "dotfiles/shipit/login",
          "xdg/a/login",
          "rust/credentials.toml",
        ],
        open: [
          ".team/rules.md",
          ".team/deploy/SKILL.md",
          "dotfiles/gitconfig",
          "dotfiles/README",
          "xdg/git/config",
          "rust/config.toml",
        ],
      },
      { env: { XDG_CONFIG_HOME: at("xdg"), CARGO_HOME: at("rust") } },
    );
    expect(places.hidden).not.to.include("/dev/null");
  });

  it("are not opened by a link or a setting that a command can write", () => {
    put(".gitconfig", "[include]\npath = shop/team.inc");
    put("shop/team.inc", "[include]\npath = ~/.a/login");
    link("shop/.venv", "../.b");
    link("shop/bin/tool", "../../.c/d/login");
    expectView(
      { hidden: [".a/login", ".b/login", ".c/d/login"], open: [] },
      { env: { VIRTUAL_ENV: at("shop/.venv"), PATH: at("shop/bin") } },
    );
  });
});
