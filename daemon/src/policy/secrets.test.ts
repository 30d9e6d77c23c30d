import { execSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { MASK, Secrets, holdsMask } from "./secrets.ts";

describe("Secrets", () => {
  let workspace;
  beforeEach(() => (workspace = mkdtempSync(join(tmpdir(), "orca-secrets-"))));
  afterEach(() => rmSync(workspace, { recursive: true }));

  function put(name, content) {
    mkdirSync(dirname(join(workspace, name)), { recursive: true });
    writeFileSync(join(workspace, name), content);
  }
  const mask = (text) => new Secrets([], workspace).mask(text);
  const pem = generateKeyPairSync("ec", { namedCurve: "P-384" })
    .privateKey.export({ type: "pkcs8", format: "pem" })
    .toString();
  const pemLines = pem.trim().split("\n").slice(1, -1);

  it("masks provider keys of twelve characters or more", () => {
    const masked = new Secrets(["sk-0123456789ab", "short"]).mask("sk-0123456789ab short");
    expect(masked).to.equal(`${MASK} short`);
    expect(holdsMask(masked)).to.equal(true);
  });

  it("shows the names and the ordinary values of a .env file", () => {
    const lines = [
      ["PORT=3000", "PORT=3000"],
      ["AUTH_ENABLED=true", "AUTH_ENABLED=true"],
      ["AUTH_URL=https://login.example.com/v1", "AUTH_URL=https://login.example.com/v1"],
      ["export API_TOKEN='t0k$n (one)' # mine", `export API_TOKEN='${MASK}' # mine`],
      ["# API_TOKEN=the-old-token-1", `# API_TOKEN=${MASK}`],
      ["DB_PASSWORD=hunter2", `DB_PASSWORD=${MASK}`],
      ["DB=postgres://app:postgres@db/app", "DB=postgres://app:postgres@db/app"],
      ["CACHE=redis://:pw1234@cache", `CACHE=redis://:${MASK}@cache`],
      ["ADMIN_PASSWORD=two words # mine", `ADMIN_PASSWORD=${MASK} # mine`],
      ["STRIPE=rk_9a8b7c6d5e4f3a2b1c0d9e8f", `STRIPE=${MASK}`],
    ];
    const file = lines.map(([line]) => line).join("\n");
    put(".env", file);
    expect(mask(file).split("\n")).to.deep.equal(lines.map(([, shown]) => shown));
    expect(mask("use postgres with t0k$n (one)")).to.equal(`use postgres with ${MASK}`);
  });

  it("leaves settings whose names only resemble a secret's, and the code that repeats them", () => {
    const settings = [
      "MAX_TOKENS=4096",
      "TOKEN_EXPIRY=3600",
      "TOKENIZER=bert-base-uncased",
      "AUTH_USER_MODEL=accounts.User",
      "AUTH0_DOMAIN=acme.auth0.example",
      "KEYCLOAK_REALM=my-company",
      "SESSION_KEY_PREFIX=session:",
      "CACHE_KEY=user_profile",
      "OAUTH_REDIRECT_URI=http://localhost:3000/oauth2/call_back",
      "PASSPORT_STRATEGY=passport-local",
    ].join("\n");
    put(".env", `${settings}\nJWT_SECRET=your-secret-key\nPIN_KEY=12345678`);
    const code = 'const secret = process.env.JWT_SECRET || "your-secret-key"; // 0123456789';
    expect(mask(`${settings}\n${code}`)).to.equal(`${settings}\n${code}`);
  });

  it("masks under every usual spelling of a secret's name", () => {
    const names =
      "PGPASSWORD apiKey SECRET_KEY_BASE BASIC_AUTH AUTH_HEADER API_TOKENS AUTH0_SECRET";
    for (const name of names.split(" ")) {
      put(".env", `${name}=plain-horse-battery`);
      expect(mask("plain-horse-battery"), name).to.equal(MASK);
    }
  });

  it("reads nested files and files as Windows saves them, and leaves samples alone", () => {
    put(
      "apps/web/.env.local",
      Buffer.from("\uFEFFA_KEY=first-value-1\r\nB_KEY=other-value-2\r\n", "utf16le"),
    );
    put(".env.example", "C_KEY=your-key-here");
    expect(mask("first-value-1 other-value-2 your-key-here")).to.equal(
      `${MASK} ${MASK} your-key-here`,
    );
  });

  it("masks in a worktree what its main checkout's .env holds", () => {
    put("main/.env", "KEY=first-value-1");
    execSync(
      "git init -q && git -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty && git worktree add -q ../tree",
      { cwd: join(workspace, "main") },
    );
    expect(new Secrets([], join(workspace, "tree")).mask("first-value-1")).to.equal(MASK);
  });

  it("learns new values and remembers old ones", () => {
    put(".env", "KEY=first-value-1");
    const secrets = new Secrets([], workspace);
    expect(secrets.appearIn("first-value-1")).to.equal(true);
    put(".env", "KEY=second-value-22");
    secrets.refresh();
    expect(secrets.mask("first-value-1 second-value-22")).to.equal(`${MASK} ${MASK}`);
  });

  it("masks a private key that is plain, numbered, in JSON or cut short", () => {
    const numbered = pem.replaceAll(/^/gm, "  12\t");
    for (const text of [pem, numbered, JSON.stringify({ pem }), pem.slice(0, 160)]) {
      for (const line of pemLines) expect(mask(text)).not.to.include(line);
    }
  });

  it("masks single lines of the workspace's key files", () => {
    put("certs/server.key", pem);
    expect(mask(`server.key:3:${pemLines[1]}`)).to.equal(`server.key:3:${MASK}`);
  });

  it("masks a short password only beside its name", () => {
    put("app.xml", '<add key="DbPassword" value="hunter2"/>\n<password>pw1234</password>');
    const secrets = new Secrets([], workspace);
    secrets.learnFrom([join(workspace, "app.xml")]);
    expect(secrets.mask('key="DbPassword" value="hunter2" <password>pw1234< hunter2')).to.equal(
      `key="DbPassword" value="${MASK}" <password>${MASK}< hunter2`,
    );
  });

  it("masks what the environment and the user's settings hold", () => {
    put("home/.gitconfig", "[include]\npath = work.inc");
    put("home/work.inc", "[http]\nextraheader = AUTHORIZATION: basic eDpRN2tmOVpwMkxtWHc0");
    put("home/.m2/settings.xml", "<server><password>maven-Pass-77</password></server>");
    const env = {
      HOME: join(workspace, "home"),
      https_proxy: "http://me:p%40ss-w0rd-9@proxy:3128",
      CI_COMMIT_SHA: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    };
    const text = `eDpRN2tmOVpwMkxtWHc0 maven-Pass-77 p@ss-w0rd-9 ${env.https_proxy} ${env.CI_COMMIT_SHA}`;
    expect(new Secrets([], join(workspace, "repo"), env).mask(text)).to.equal(
      `${MASK} ${MASK} ${MASK} http://me:${MASK}@proxy:3128 ${env.CI_COMMIT_SHA}`,
    );
  });

  it("leaves code that only mentions private keys", () => {
    const code =
      'if (text.startsWith("-----BEGIN PRIVATE KEY-----")) return parsePrivateKeyFile();';
    expect(mask(code)).to.equal(code);
  });
});
