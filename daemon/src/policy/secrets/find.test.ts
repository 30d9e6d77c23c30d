import { expect } from "chai";
import fc from "fast-check";
import { secretsIn } from "./find.ts";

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
  ];

  it("finds a value by its place in each usual format, with any line ending", () => {
    for (const place of places)
      for (const ending of ["\n", "\r\n", "\r"])
        for (const kind of ["store", "settings", "text"]) {
          const text = `a = 1\n${place}\nb = 2`.replace("@@", VALUE).replaceAll("\n", ending);
          expect(found(text, kind), `${kind}: ${place}`).to.deep.equal([VALUE]);
        }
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
    ];
    for (const text of ordinary)
      for (const kind of ["settings", "text"]) expect(found(text, kind), text).to.deep.equal([]);
  });

  it("takes a password that a person chose from settings, and not from code", () => {
    expect(found('password = "blue-horse-7"', "settings")).to.deep.equal(["blue-horse-7"]);
    expect(found('password = "blue-horse-7"', "text")).to.deep.equal([]);
  });

  it("gets through text on which a pattern could backtrack", () => {
    const pieces = ["a", " ", "token=", 'token="', "a1=", "://a:", "<token>a", "xoxb-a-", "glpat-"];
    for (const piece of pieces)
      expect(found(`${piece.repeat(2 ** 17 / piece.length)}\ntoken=${VALUE}`, "text")).to.include(
        VALUE,
      );
  });
});
