// What a settings screen needs of the daemon, and the commands that do the same.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { child, delegate } from "./support/agents.ts";
import { odd, serversToml } from "./support/mcp.ts";
import { rejection, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

async function opened(options) {
  const world = await createWorld(options);
  const client = await world.client();
  const site = { cwd: world.cwd, env: world.env };
  const ask = (method, params) => client.request(method, { ...site, ...params });
  const refusal = async (request) => (await rejection(request)).message;
  return { world, client, ask, refusal };
}

const skill = (body) => `---\ndescription: cutting a release\n---\n${body}\n`;

describe("the methods behind the settings", () => {
  it("label every key, tell the layers apart, and refuse what would do harm", async () => {
    const { world, client, ask, refusal } = await opened({
      config: '[sandbox]\nhidden = ["mine"]\n[web]\nsearxng_url = "http://me:pw@127.0.0.1:1"\n',
      files: { ".orca/config.toml": '[sandbox]\nhidden = ["theirs"]\n' },
    });
    const { groups, collections } = await client.request("config/schema", {});
    const fields = [...groups, ...collections].flatMap((part) => part.fields);
    expect(fields.find(({ key }) => key === "sandbox.network")).to.deep.include({
      kind: "choice",
      values: ["listed", true, false],
      default: "listed",
    });
    expect(fields.filter(({ key, label }) => key === label)).to.deep.equal([]);

    await client.request("trust/set", { cwd: world.cwd, level: "trusted" });
    const { layers, values } = await ask("config/read");
    expect(values.sandbox.hidden).to.deep.equal(["mine", "theirs"]);
    expect(layers.user.sandbox.hidden).to.deep.equal(["mine"]);
    expect(layers.project.sandbox.hidden).to.deep.equal(["theirs"]);
    expect(layers.environment.key_store).to.equal("file");
    expect(JSON.stringify(layers)).not.to.include("me:pw");

    const set = (key, value) => refusal(client.request("config/set", { key, value }));
    expect(await set("web.searxng_url", `${layers.user.web.searxng_url}/x`)).to.match(/hidden/);
    const provider = { api: "chat", base_url: world.model.url };
    expect(await set('providers."a/b"', provider)).to.match(/name may have/);
    expect(await set("providers.a", { ...provider, base_url: "localhost:1" })).to.match(/http:/);
    expect(await set("providers.a", { ...provider, api_key_env: "sk-1" })).to.match(/not the key/);

    let changes = 0;
    client.on("list/changed", ({ list }) => list === "config" && changes++);
    await ask("config/read", { watch: true });
    world.configure('mode = "plan"');
    await until(() => changes > 0, "word of a change made by hand");

    const folders = await world.json(["trust", "list"]);
    expect(folders).to.deep.equal([{ folder: world.cwd, level: "trusted" }]);
    await client.request("trust/forget", { folder: world.cwd });
    expect((await ask("config/read")).trust).to.equal("unknown");

    await world.ok(["rules", "deny", "bash", "git push *", "--here"]);
    expect((await ask("rules/list")).rules[0]).to.include({
      pattern: "git push *",
      decision: "deny",
      folder: world.cwd,
      applies: true,
    });
    for (const fault of [{ tool: "git push" }, { pattern: " " }, { folder: "src" }])
      await rejection(client.request("rules/add", { tool: "bash", decision: "deny", ...fault }));
    expect((await ask("rules/list")).rules).to.have.length(1);
  });

  it("switch skills and servers, and edit only the user's own skills", async () => {
    const { world, client, ask, refusal } = await opened({
      config: `${serversToml(odd)}\n[skills]\nbuilt_in = false\n`,
      files: {
        ".orca/skills/theirs.md": skill("Theirs"),
        ".mcp.json": JSON.stringify({ mcpServers: { shared: { command: "true" } } }),
      },
    });
    await world.ok(["skills", "enable", "git"]);
    await ask("skills/enable", { id: "theirs", enabled: false });
    const { skills } = await ask("skills/list");
    expect(skills.filter(({ enabled }) => enabled).map(({ id }) => id)).to.deep.equal(["git"]);

    const own = (name) => join(world.orcaHome, "skills", name);
    world.write(own("release/SKILL.md"), `\uFEFF${skill("Old").replaceAll("\n", "\r\n")}`);
    world.write(own("release/notes.txt"), "notes");
    world.write(own("broken.md"), "No front matter");
    const { text: replaces } = await ask("skills/read", { id: "release" });
    const save = (id, more) => ask("skills/save", { id, text: skill("New"), ...more });
    await save("release", { replaces });
    expect(readFileSync(own("release/SKILL.md"), "utf8")).to.equal(
      `\uFEFF${skill("New").replaceAll("\n", "\r\n")}`,
    );
    expect(await refusal(save("release", { replaces }))).to.match(/has changed since/);
    expect(await refusal(save("broken"))).to.match(/already have/);
    expect(await refusal(save("a/b"))).to.match(/name may have/);
    expect(await refusal(save("bare", { text: "Hello" }))).to.match(/has a description/);
    expect(await refusal(ask("skills/remove", { id: "theirs" }))).to.match(/not a skill of your/);

    world.write("kept/SKILL.md", skill("Linked"));
    symlinkSync(world.path("kept"), own("linked"));
    for (const id of ["release", "linked"]) await ask("skills/remove", { id });
    const left = [
      own("release/SKILL.md"),
      own("linked"),
      own("release/notes.txt"),
      "kept/SKILL.md",
    ];
    expect(left.map(world.has)).to.deep.equal([false, false, true, true]);

    await client.request("trust/set", { cwd: world.cwd, level: "trusted" });
    const states = async () => (await ask("mcp/list")).servers.map(({ status }) => status);
    await ask("mcp/connect", { name: odd.name });
    await world.ok(["mcp", "disable", odd.name]);
    await ask("mcp/enable", { name: "shared", enabled: false });
    expect(await states()).to.deep.equal(["disabled", "disabled"]);
    for (const name of [odd.name, "shared"]) await ask("mcp/enable", { name, enabled: true });
    expect(await states()).to.deep.equal(["stopped", "stopped"]);
  });

  it("count each request once by role, whatever becomes of its session", async () => {
    const replies = [delegate(child("helper")), say("Found."), say("Done.")];
    const { world, client } = await opened({
      config: "memory = false",
      script: () => replies.shift(),
    });
    await world.ok(["exec", "Delegate"]);
    const [{ id: sessionId }] = (await client.request("session/list", {})).sessions;
    await client.request("session/fork", { sessionId });
    await client.request("session/delete", { sessionId });
    const { days } = await client.request("usage/history", { days: 2 });
    const rows = days.flatMap((day) => day.rows);
    const requestsOf = (name) =>
      rows.reduce((sum, { role, requests }) => sum + (role === name ? requests : 0), 0);
    expect([requestsOf("main"), requestsOf("subagent")]).to.deep.equal([2, 1]);
    expect(rows.map(({ role }) => role)).not.to.include("other");
  });
});
