import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { ErrorCode, setLanguage } from "#protocol";
import { afterTest } from "./support/cleanup.ts";
import { bash, call, inOrder, rejection } from "./support/script.ts";
import { createWorld, packageRoot } from "./support/world.ts";

/** A made-up language, in which every entry stands between guillemets. */
async function speakGuillemets() {
  // Under mocha, a dynamic import has its own copy of each module, so the catalogue comes that way too.
  const { catalogue } = await import("../protocol/src/messages/message.ts");
  for (const name of readdirSync(join(packageRoot, "protocol/src/messages/daemon")))
    await import(`../protocol/src/messages/daemon/${name}`);
  setLanguage("qaa", Object.fromEntries([...catalogue].map(([id, text]) => [id, `«${text}»`])));
  afterTest(() => setLanguage("en", {}));
}

const noCredit = {
  raw: (response) => response.writeHead(402).end('{"error":{"message":"Insufficient Balance"}}'),
};

describe("the daemon's messages", () => {
  it("reach a client in its language, and the model in English", async () => {
    const world = await createWorld({
      config: "thmee = 1",
      files: { ".orca/skills/bare/SKILL.md": "No front matter." },
      script: inOrder(call("read_file", { path: "/dev/null" }), bash("touch made"), noCredit),
    });
    await speakGuillemets();
    const client = await world.client();

    const error = await rejection(client.request("session/attach", { sessionId: "nope" }));
    expect(error).to.include({
      code: ErrorCode.notFound,
      message: '«No session has the id "nope". See `orca sessions list`.»',
    });
    expect(error.wording).to.deep.equal({ id: "daemon.sessions.notFound", values: { id: "nope" } });

    const { warnings } = await client.request("config/read", { cwd: world.cwd, env: world.env });
    expect(warnings[0]).to.match(
      /^«.*config\.toml: «unknown key "thmee"\. Did you mean "theme"\?»»$/,
    );

    const sessionId = await client.open({ mode: "suggest" });
    await client.prompt(sessionId, "go");
    expect((await client.nth("warning")).message).to.match(
      /^«Skipped the skill .*: «it must start with front matter that has a description»»$/,
    );
    const { id, description } = await client.nth("approval.requested");
    expect(description).to.include(
      "«In suggest mode, a command asks unless it is plainly read-only.»",
    );
    await client.request("approval/respond", { sessionId, id, decision: "allow" });

    const failure =
      "«««deepseek answered 402»: Insufficient Balance». «Add credit to the account, or choose another model.»»";
    expect(await client.nth("turn.completed")).to.include({ status: "failed", message: failure });
    expect(client.of("error")[0].message).to.equal(failure);

    expect(world.results()[0]).to.include("is a device, not a regular file");
    expect(JSON.stringify(world.model.requests.map(({ body }) => body))).not.to.match(/«|wordings/);
  });

  it("keep their wording through the policy's thread, and an error keeps its data", async () => {
    const long = `git push; ${"echo padding padding padding; ".repeat(2000)}`;
    const world = await createWorld({ script: inOrder(bash(long)) });
    await speakGuillemets();
    const client = await world.client();
    await client.prompt(await client.open({ mode: "auto-edit" }), "go");
    const { description } = await client.nth("approval.requested");
    expect(description).to.include("«It pushes to a remote.»");

    const token = world.read(join(world.orcaHome, "run/token")).trim();
    const future = { protocolVersion: 99, client: { name: "test", version: "1" }, token };
    const error = await rejection(client.request("initialize", future));
    expect(error.message).to.match(/^«Protocol version 99/);
    expect(error.data).to.deep.equal({ supported: [1] });
  });

  it("hold no secret in their values", async () => {
    const secret = "f3a9c1d27be04e58a6b1c9d0e7f2a4b8";
    const refusal = { raw: (response) => response.writeHead(400).end(`no such thing: ${secret}`) };
    const world = await createWorld({
      script: inOrder(bash("true", { escalate: `needs ${secret}` }), refusal),
    });
    world.write(".env", `PAYMENT_SECRET=${secret}\n`);
    const client = await world.client();
    const sessionId = await client.open({ mode: "auto-edit" });
    await client.prompt(sessionId, "go", { unattended: true });
    await client.nth("turn.completed");

    for (const type of [
      "approval.requested",
      "approval.resolved",
      "warning",
      "error",
      "turn.completed",
    ]) {
      const [payload] = client.of(type);
      expect(JSON.stringify(payload.wordings), type).to.include(":masked]");
      expect(JSON.stringify(payload), type).not.to.include(secret);
    }
  });
});
