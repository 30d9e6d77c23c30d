import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { findProgram } from "../daemon/src/base/find-program.ts";
import { parseHost } from "../daemon/src/base/hosts.ts";
import { isRegistry } from "../daemon/src/sandbox/network/registries.ts";
import { afterTest } from "./support/cleanup.ts";
import { needsProgram } from "./support/processes.ts";
import { savedForms } from "./support/saved-forms.ts";

/** A home, a project that commands can write, and a PATH with only the programs that a test adds. */
function machine() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "orca-registries-")));
  afterTest(() => rmSync(root, { recursive: true }));
  const path = (name) => join(root, name);
  const put = (name, content, mode) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content, { mode });
  };
  for (const folder of ["home", "bin", "project"]) mkdirSync(path(folder));
  const env = { HOME: path("home"), PATH: `${path("project/bin")}:${path("bin")}` };
  return {
    path,
    put,
    env,
    fake: (name, script = "exit 1") => put(name, `#!/bin/sh\n${script}\n`, 0o755),
    real(name) {
      const program = name === "node" ? process.execPath : findProgram(name, process.env.PATH);
      symlinkSync(program, path(`bin/${name}`));
    },
    async listed(hosts, more = {}) {
      const query = { env: { ...env, ...more }, writable: [path("project")] };
      const answers = await Promise.all(hosts.map((host) => isRegistry(parseHost(host), query)));
      return hosts.filter((_, index) => answers[index]);
    },
  };
}

/** Each `own.example` host stands for a registry, and each `not.example` one for some other address. */
const settings = {
  yarn: {
    usual: ["registry.yarnpkg.com"],
    "home/.yarnrc": 'registry "https://a.own.example"\n"@b:registry" "https://b.own.example"',
    "home/.yarnrc.yml":
      'httpsProxy: https://a.not.example\nnpmScopes:\n  c:\n    npmRegistryServer: "https://c.own.example"',
  },
  pnpm: {
    usual: ["registry.npmjs.org"],
    "home/.config/pnpm/rc":
      "; registry=https://a.not.example\nregistry = https://a.own.example # https://b.not.example",
  },
  corepack: {
    usual: ["repo.yarnpkg.com"],
    env: { COREPACK_NPM_REGISTRY: "https://a.own.example" },
  },
  node: { usual: ["nodejs.org"], "home/.npmrc": "disturl=https://a.own.example/node" },
  bun: {
    usual: ["registry.npmjs.org"],
    "home/.bunfig.toml":
      '[install]\nregistry = "https://a.own.example"\n[install.scopes]\nb = { url = "https://b.own.example" }',
  },
  deno: { usual: ["jsr.io", "npm.jsr.io"], env: { JSR_URL: "https://a.own.example" } },
  python3: {
    usual: ["pypi.org", "files.pythonhosted.org"],
    "home/.config/pip/pip.conf":
      "[global]\nindex-url = https://me:pw@a.own.example/simple\nextra-index-url =\n  https://b.own.example\n  https://c.own.example\nproxy = https://a.not.example",
  },
  uv: {
    usual: ["pypi.org"],
    "home/.config/uv/uv.toml":
      'publish-url = "https://a.not.example"\n[[index]]\nurl = "https://a.own.example"\ndefault = true',
    env: { UV_INDEX: "b=https://b.own.example https://c.own.example" },
  },
  conda: {
    usual: ["conda.anaconda.org", "repo.anaconda.com"],
    "home/.condarc":
      "channel_alias: https://a.own.example\ndefault_channels:\n- https://b.own.example\nchannels: [conda-forge, https://c.own.example]\nproxy_servers:\n  https: https://a.not.example",
  },
  cargo: {
    usual: ["index.crates.io", "static.crates.io"],
    "home/.cargo/config.toml":
      '[source.crates-io]\nreplace-with = "a"\n[source.a]\nregistry = "sparse+https://a.own.example/"\n[registries]\nb = { index = "https://b.own.example/git" }',
    env: { CARGO_REGISTRIES_C_INDEX: "sparse+https://c.own.example/" },
  },
  rustup: { usual: ["static.rust-lang.org"], env: { RUSTUP_DIST_SERVER: "https://a.own.example" } },
  go: {
    usual: ["proxy.golang.org", "sum.golang.org"],
    "home/.config/go/env":
      "GOPROXY=a.own.example|https://b.own.example,direct\nGOSUMDB=a.not.example+key https://c.own.example",
  },
  mvn: {
    usual: ["repo.maven.apache.org", "repo1.maven.org"],
    "home/.m2/settings.xml":
      '<settings xmlns="https://a.not.example"><!-- <mirror><url>https://b.not.example</url></mirror> -->\n<mirrors><mirror><mirrorOf>*</mirrorOf><url>https://a.own.example</url></mirror></mirrors>\n<pluginRepository><url>${env.PLUGINS}</url></pluginRepository></settings>',
    env: { PLUGINS: "https://b.own.example" },
  },
  gradle: {
    "home/.gradle/init.d/a.gradle":
      '// url "https://a.not.example"\nmaven { url = uri("https://a.own.example") }',
  },
  gem: {
    usual: ["rubygems.org", "index.rubygems.org"],
    "home/.gemrc": ":sources:\n- https://a.own.example",
  },
  bundle: {
    usual: ["rubygems.org"],
    "home/.bundle/config": '---\nBUNDLE_MIRROR__HTTPS://RUBYGEMS__ORG/: "https://a.own.example"',
  },
  composer: {
    usual: ["repo.packagist.org"],
    "home/.composer/config.json":
      '{"repositories": {"packagist": {"url": "https://a.own.example"}}}',
  },
  dotnet: {
    usual: ["api.nuget.org"],
    "home/.nuget/NuGet/NuGet.Config":
      '<packageSources><add key="a" value="https://a.own.example/v3" /></packageSources><config><add key="http_proxy" value="https://a.not.example" /></config>',
  },
};

describe("the user's package registries", () => {
  for (const [program, { usual = [], env, ...files }] of Object.entries(settings)) {
    it(`are those of ${program}'s settings, or else the public ones, once it is installed`, async () => {
      const m = machine();
      const named = JSON.stringify([files, env]).match(/\w\.(own|not)\.example/g);
      const all = [...usual, ...named];
      expect(await m.listed(all)).to.deep.equal([]);
      m.fake(`bin/${program}`);
      expect(await m.listed(all)).to.deep.equal(usual);
      for (const form of [0, 1, 2]) {
        for (const [name, text] of Object.entries(files)) m.put(name, savedForms(text)[form][1]);
        expect(await m.listed(all, env)).to.deep.equal(
          named.filter((host) => host.includes("own")),
        );
      }
    });
  }

  it("are what npm says, on their own ports, and follow a change of ~/.npmrc", async function () {
    needsProgram(this, "npm");
    const m = machine();
    for (const name of ["node", "npm"]) m.real(name);
    m.put("home/global", "@b:registry=https://b.example\n");
    const npmrc = `globalconfig=${m.path("home/global")}\nregistry=http://\${OWN}:4873/\n`;
    m.put("home/.npmrc", npmrc);
    const hosts = ["a.example", "a.example:4873", "a.example:22", "b.example:443", "c.example"];
    const env = { OWN: "a.example" };
    const listed = ["a.example", "a.example:4873", "b.example:443"];
    expect(await m.listed([...hosts, "registry.npmjs.org"], env)).to.deep.equal(listed);
    m.put("home/.npmrc", `${npmrc}@c:registry=https://c.example\n`);
    expect(await m.listed(hosts, env)).to.deep.equal([...listed, "c.example"]);
  });

  it("come from no program, file or variable of the project", async function () {
    needsProgram(this, "npm");
    const m = machine();
    for (const name of ["node", "npm"]) m.real(name);
    const mark = `: > ${m.path("ran")}`;
    m.fake("project/bin/npm", mark);
    m.fake("project/go", mark);
    symlinkSync(m.path("project/go"), m.path("bin/go"));
    m.put("project/hook.cjs", `require("fs").writeFileSync("${m.path("ran")}", "")`);
    m.put("project/.npmrc", "registry=https://project.example\n");
    const hosts = ["project.example", "registry.npmjs.org"];
    const fromProject = {
      NODE_OPTIONS: `--require ${m.path("project/hook.cjs")}`,
      NPM_CONFIG_USERCONFIG: m.path("project/.npmrc"),
      npm_execpath: "/usr/bin/npm",
      npm_config_registry: "https://project.example",
    };
    for (const env of [fromProject, { HOME: m.path("project") }])
      expect(await m.listed(hosts, env)).to.deep.equal(["registry.npmjs.org"]);
    symlinkSync(m.path("project/.npmrc"), m.path("home/.npmrc"));
    expect(await m.listed(hosts)).to.deep.equal(["registry.npmjs.org"]);
    expect(existsSync(m.path("ran"))).to.equal(false);
  });

  it("are asked of each tool once, offline, and wait for neither a slow tool nor a broken file", async () => {
    const m = machine();
    const log = `echo "$COREPACK_ENABLE_NETWORK $COREPACK_HOME $PWD" >> ${m.path("asked")}`;
    m.fake("bin/pnpm", `${log}; echo '"registry": "https://a.example"'`);
    m.fake(
      "bin/gem",
      `until [ -e ${m.path("go-on")} ]; do /bin/sleep 0.05; done; echo https://b.example`,
    );
    m.fake("bin/cargo");
    m.put("home/.cargo/config.toml", "= broken");
    expect(await m.listed(["a.example", "a.example:443"])).to.have.length(2);
    m.put("go-on", "");
    const hosts = ["telemetry.example", "b.example"];
    expect(await m.listed(hosts, { SHLVL: "2" })).to.deep.equal(["b.example"]);
    expect(readFileSync(m.path("asked"), "utf8")).to.equal("0 /dev/null /\n");
  });
});
