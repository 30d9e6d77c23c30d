import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { withheldNames } from "./variables.ts";

const VALUE = "q7Zk2mXw9LpT4vRb8sYd3HnC";

describe("withheld variables", () => {
  let root;
  beforeEach(() => (root = mkdtempSync(join(tmpdir(), "orca-variables-"))));
  afterEach(() => rmSync(root, { recursive: true }));

  function put(name, content) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  const withheld = (env, config = {}) =>
    withheldNames({
      workspace: join(root, "repo"),
      env: { HOME: join(root, "home"), ...env },
      config: { home: join(root, "home/.orca"), ...config },
    });

  it("are those that look secret by name or by value", () => {
    const env = {
      AWS_SECRET_ACCESS_KEY: `/${VALUE}`,
      CARGO_REGISTRY_TOKEN: VALUE,
      DATABASE_URL: "postgres://shop:postgres@db.example.com/shop",
      DB: "Server=db.example.com;Password=blue-horse-7",
      DEPLOY: `ghp_${VALUE}${VALUE.slice(12)}`,
      MONGO: `mongodb://shop:${VALUE}@localhost:1,db.example.com:2/shop`,
      PGPASSWORD: "postgres",
      SENTRY_DSN: "https://9e107d9d372bb6826bd81d3542a419d6@sentry.example.com/1",
      SHIPIT: VALUE,
      STRIPE_KEY: "9e107d9d372bb6826bd81d3542a419d6",
      githubToken: "abc123",
    };
    expect(withheld(env)).to.deep.equal(Object.keys(env));
  });

  it("are no ordinary ones, and no address of a local service", () => {
    const env = {
      PATH: "/nix/store/9vx2k7m1q8z4w6b3n5c0d7f2g9h1j4l6-git/bin:/usr/bin",
      PWD: "/home/me/Shop",
      OLDPWD: "/home/me",
      TMPDIR: "/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/",
      SSH_AUTH_SOCK: "/tmp/ssh-Xk29fLq0aZ/agent.1",
      XAUTHORITY: "/run/user/1000/.mutter-Xwaylandauth.K2JD92",
      DBUS_SESSION_BUS_ADDRESS: "unix:abstract=/tmp/dbus-a,guid=9e107d9d372bb6826bd81d3542a419d6",
      GIT_AUTHOR_NAME: "Ada Lovelace",
      GIT_ASKPASS: "/usr/bin/ask",
      XDG_SESSION_ID: "c2",
      TERM_SESSION_ID: "w0t0p0:3F2504E0-4F89-11D3-9A0C-0305E82C3301",
      TOKENIZERS_PARALLELISM: "false",
      MAX_THINKING_TOKENS: "32000",
      CI_COMMIT_SHA: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
      BUILD: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
      GOPRIVATE: "git.example.com/*",
      KEYTIMEOUT: "1",
      LS_COLORS: "rs=0:di=01;34:ln=01;36:*.key=00;90:",
      PASSWORD_STORE_DIR: "/home/me/pass",
      GOOGLE_APPLICATION_CREDENTIALS: "/Users/Me/key.json",
      DOCKER_HOST: "ssh://me@build.example.com",
      GIT_CONFIG_KEY_0: "http.extraheader",
      GIT_CONFIG_VALUE_0: `Authorization: Bearer ${VALUE}`,
      HTTPS_PROXY: `http://me:${VALUE}@proxy.example.com:3128`,
      DATABASE_URL: `postgres://shop:${VALUE}@localhost:5432/shop`,
      REDIS_URL: `redis://:${VALUE}@[::1]:6379`,
      DB_DSN: `host=127.0.0.1 password=${VALUE}`,
    };
    expect(withheld(env)).to.deep.equal([]);
  });

  it("spare what pass_env and the user's package managers name, and not what a project does", () => {
    put("home/.npmrc", "//npm.example.com/:_authToken=${NPM_TOKEN}\n# ${OLD_TOKEN}");
    put("home/.yarnrc.yml", 'npmAuthToken: "${BERRY_TOKEN:-}"');
    put("home/.m2/settings.xml", "<password>${env.NEXUS_PASSWORD}</password>");
    put("repo/.npmrc", "//npm.example.com/:_authToken=${PROJECT_TOKEN}");
    const names =
      "NPM_TOKEN OLD_TOKEN BERRY_TOKEN NEXUS_PASSWORD PROJECT_TOKEN MY_TOKEN UV_INDEX_SHOP_PASSWORD CARGO_REGISTRIES_SHOP_TOKEN";
    const env = Object.fromEntries(names.split(" ").map((name) => [name, VALUE]));
    env.NPM_CONFIG_GLOBALCONFIG = join(root, "repo/.npmrc");
    expect(withheld(env, { pass_env: ["MY_TOKEN"] })).to.deep.equal(["OLD_TOKEN", "PROJECT_TOKEN"]);
  });
});
