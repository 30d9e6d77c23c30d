import { expect } from "chai";
import fc from "fast-check";
import { secretsIn, secretsOfWholeFile } from "./find.ts";

const VALUE = "q7Zk2mXw9LpT4vRb8sYd";
const found = (text, kind) => [...new Set(secretsIn(text, kind).map(({ value }) => value))];

describe("finding secrets", () => {
  const places = [
    "export DB_PASSWORD=@@",
    "[db]\npassword = @@ ; mine",
    'api_key = "@@"',
    "token = '''\n@@\n'''",
    "db:\n  password: @@ # mine",
    "secret: >-\n  @@",
    "- name: DB_PASSWORD\n  value: @@",
    '{"clientSecret":"@@","port":1}',
    '{"apiTokens": ["@@"]}',
    '"{\\"password\\":\\"@@\\"}"',
    'variable "db_password" {\n  type = string\n  default = "@@"\n}',
    "spring.datasource.password=@@",
    "<password>\n  @@\n</password>",
    "<secret><![CDATA[@@]]></secret>",
    '<add key="ApiKey" value="@@" />',
    '<db user="a" password="@@"/>',
    "<key>API_KEY</key>\n<string>@@</string>",
    "define('DB_PASSWORD', '@@');",
    'SECRET_KEY: str = "@@"',
    "machine example.com login me password @@",
    '"Default": "Server=db;Password=@@;User Id=me"',
    "//npm.example.com/:_authToken=@@",
    "url = https://me:@@@example.com/a.git",
    "url = https://@@:x-oauth-basic@example.com/a.git",
    "https://example.com/hook?a=1&token=@@&b=2",
    "extraheader = AUTHORIZATION: bearer @@",
    "conf/a.yml:12:+  password: @@",
    "db.example.com:5432:*:shop:@@",
    "curl -sS -u admin:@@ https://example.com",
    "mysqldump -u root -p@@ shop",
    '{"kty": "EC", "d": "@@"}',
    "kind: Secret\ndata:\n  DATABASE: @@\n---\nkind: ConfigMap\ndata:\n  BUILD: x9Kq2LmZ7vRt4WpB8sYc",
    "Private-Lines: 1\n@@\nPrivate-MAC: 00",
  ];

  it("finds a value by its place in each usual format, with any line ending", () => {
    for (const place of places)
      for (const ending of ["\n", "\r\n", "\r"])
        for (const kind of ["store", "settings", "text"]) {
          const text = `a = 1\n${place}\nb = 2`.replace("@@", VALUE).replaceAll("\n", ending);
          expect(found(text, kind), `${kind}: ${place}`).to.deep.equal([VALUE]);
        }
  });

  it("finds the secret column of a table, and a stored token's signature", () => {
    const table = `User name,Secret access key\r\nx9Kq2LmZ7vRt4WpB8sYc,${VALUE}\r\n`;
    expect(found(table, "text")).to.deep.equal([VALUE]);
    const token = `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.${VALUE}`;
    expect([found(token, "settings"), found(token, "text")]).to.deep.equal([[VALUE], []]);
  });

  it("finds a value that is all of a file", () => {
    const digest = "0123a5f7c9e1b3d5f7a9c1e3b5d7f9a1";
    const isFound = ([path, text]) => secretsOfWholeFile(path, `${text}\r\n`).length > 0;
    const secret = { "master.key": digest, "secrets/db": "blue-horse-7", ".vault-token": VALUE };
    const plain = { ".cache-stamp": digest, BUILD_ID: VALUE + VALUE, ".nvmrc": "lts/iron" };
    expect(Object.entries({ ...secret, ...plain }).filter(isFound)).to.deep.equal(
      Object.entries(secret),
    );
  });

  it("finds any generated password in a file of settings", () => {
    fc.assert(
      fc.property(fc.uint8Array({ minLength: 12, maxLength: 48 }), (bytes) => {
        const value = `k${Buffer.from(bytes.map((byte, at) => byte + at * 37)).toString("base64")}9`;
        expect(found(`password: "${value}"`, "settings")).to.deep.equal([value]);
      }),
      { seed: 1 },
    );
  });

  it("finds tokens by their format, under no name", () => {
    const tail = (length) => VALUE.repeat(5).slice(0, length);
    const tokens = [
      `ghp_${tail(36)}`,
      `github_pat_${tail(22)}_${tail(59)}`,
      `npm_${tail(36)}`,
      `xoxb-1234-5678-${tail(24)}`,
      `https://hooks.slack.com/services/T01/B02/${tail(24)}`,
      `SG.${tail(22)}.${tail(43)}`,
      `shpat_${tail(32)}`,
      `lin_api_${tail(40)}`,
      `sk-ant-api03-${tail(93)}AA`,
      `sk-${tail(20)}T3BlbkFJ${tail(20)}`,
      `sk_live_${tail(24)}`,
      `glpat-${tail(20)}`,
      `AKIA${tail(16).toUpperCase()}`,
      `AIza${tail(35)}`,
    ];
    for (const token of tokens) expect(found(`use(${token})`, "text")).to.deep.equal([token]);
  });

  it("leaves words, code, references, labels and samples", () => {
    const ordinary = [
      "POSTGRES_PASSWORD: postgres",
      "url = postgres://postgres:postgres@localhost/shop",
      "password = getPassword()",
      "token = response.data.accessToken;",
      "password: string;",
      "const secretKey = decodeBase64String(encoded);",
      "password: ${DB_PASSWORD}",
      "token: ${{ secrets.GITHUB_TOKEN }}",
      "password = var.db_password",
      'password: "{{ vault_password }}"',
      "password: !secret db",
      '"password": "Enter your password"',
      '"js-tokens": "^4.0.0"',
      "secretName: shop-tls-2",
      "private_key: ./certs/server.key",
      "max_tokens: 100000",
      "api_key: <your key>",
      `"integrity": "sha512-${VALUE}"`,
      `publicKey: ${VALUE}`,
      `nextPageToken: ${VALUE}`,
      `token: ghp_${"x".repeat(36)}`,
      "git@github.com:shop/shop.git ssh://git@example.com/shop",
      "Basic authentication is off",
      '"js-tokens": "workspace:*"',
      "TOKEN_HEADER=X-Auth-Token",
      "PASSWORD_HASHER=argon2id",
      "docker run -u 1000:1000 -p8080:80 mysql",
      "fe80:1234:abcd:ef01:2345:6789:abcd:ef01",
    ];
    for (const text of ordinary)
      for (const kind of ["settings", "text"]) expect(found(text, kind), text).to.deep.equal([]);
  });

  it("takes a password that a person chose from settings, and not from code", () => {
    expect(found('password = "blue-horse-7"', "settings")).to.deep.equal(["blue-horse-7"]);
    expect(found('password = "blue-horse-7"', "text")).to.deep.equal([]);
  });

  it("gets through text on which a pattern could backtrack", () => {
    const pieces = [
      "a",
      " ",
      "token=",
      'token="',
      "a1=",
      "://a:",
      "<token>a",
      "xoxb-a-",
      "glpat-",
      "curl ",
      "mysql ",
      "eyJ",
    ];
    for (const piece of pieces)
      expect(found(`${piece.repeat(2 ** 17 / piece.length)}\ntoken=${VALUE}`, "text")).to.include(
        VALUE,
      );
  });
});
