import { expect } from "chai";
import { call, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

/** A world with one session for each prompt, each answered with "Noted". */
async function worldWith(...prompts) {
  const w = await createWorld({ script: () => say("Noted") });
  const client = await w.client();
  const ids = [];
  for (const prompt of prompts) {
    ids.push(await client.open());
    await client.prompt(ids.at(-1), prompt);
    await client.nth("turn.completed", ids.length);
  }
  const find = async (query, more) =>
    (await client.request("session/search", { query, ...more })).hits.map((hit) =>
      ids.indexOf(hit.sessionId),
    );
  return { w, client, ids, find };
}

describe("orca search", () => {
  it("ranks sessions, and gives ids and snippets", async () => {
    const padding = "Many other words stand here, and bury the one that matters. ".repeat(20);
    const { w, ids } = await worldWith(
      "The quokka is a quokka, like every quokka",
      `${padding}A quokka passes by. ${padding}`,
      "Wombats only",
    );
    const hits = await w.json(["search", "quokka"]);

    expect(hits.map(({ sessionId }) => sessionId)).to.deep.equal([ids[0], ids[1]]);
    expect(hits[1].snippet).to.match(/^….*A quokka passes by.*…$/);
    expect(await w.ok(["search", "wombat"]))
      .to.include(ids[2])
      .and.include("user: Wombats only");
  });

  it("wants every word, in any form, case or accent, and takes the last as a prefix", async () => {
    const { find } = await worldWith(
      "Deploying the café's parseConfig routine",
      "Deployed nothing",
      "Исправь ошибку",
    );
    expect(await find("deploys")).to.have.members([0, 1]);
    expect(await find("CAFE deploy")).to.deep.equal([0]);
    expect(await find("config")).to.deep.equal([0]);
    expect(await find("parseconfig rout")).to.deep.equal([0]);
    expect(await find("ОШИБК")).to.deep.equal([2]);
    expect(await find("deploy zebra")).to.deep.equal([]);
  });

  it("finds Chinese, Japanese and Korean words inside sentences", async () => {
    const { find } = await worldWith(
      "请修复用户登录页面的bug",
      "データベースの接続を直して",
      "로그인 오류를 고쳐줘",
      "登山记录",
    );
    expect(await find("登录")).to.deep.equal([0]);
    expect(await find("页面 bug")).to.deep.equal([0]);
    expect(await find("登")).to.have.members([0, 3]);
    expect(await find("データベース")).to.deep.equal([1]);
    expect(await find("오류")).to.deep.equal([2]);
  });

  it("covers a running turn, its calls and what it adds later", async () => {
    const held = gate();
    const plan = call("update_plan", { plan: [{ step: "x", status: "pending" }] });
    const w = await createWorld({
      script: inOrder({ ...plan, text: "An axolotl" }, () => held.then(() => say("A narwhal"))),
    });
    const id = (await w.ok(["exec", "--detach", "go"])).trim();
    await until(() => w.steps().length === 2, "the second request");
    expect(await w.ok(["search", "axolotl"])).to.include(id);
    held.open();
    await w.ok(["wait", id]);
    w.reboot();
    expect(await w.ok(["search", "narwhal"])).to.include(id);
  });

  it("follows renames, forks, rewinds and deletions", async () => {
    const { client, ids, find } = await worldWith("A capybara");
    const [sessionId] = ids;
    await client.request("session/update", { sessionId, title: "Rodents" });
    expect(await find("rodent")).to.deep.equal([0]);
    ids.push((await client.request("session/fork", { sessionId })).sessionId);
    expect(await find("capybara")).to.have.members([0, 1]);

    await client.prompt(sessionId, "A beaver");
    await client.nth("turn.completed", 2);
    expect(await find("beaver")).to.deep.equal([0]);
    const resumeAt = client.of("turn.completed")[0].checkpointId;
    await client.request("session/resume", { sessionId, resumeAt });
    expect(await find("beaver")).to.deep.equal([]);

    await client.request("session/delete", { sessionId });
    expect(await find("capybara")).to.deep.equal([1]);
  });

  it("finds what a workflow's agents reported", async () => {
    const w = await createWorld({
      script: () => say("A quokka hides in the parser"),
      files: { "flow.js": 'await agent("Look");' },
    });
    await w.ok(["workflow", "run", "flow.js"]);
    expect(await w.ok(["search", "quokka"])).to.include("Workflow flow.js");
  });

  it("narrows to this workspace, and refuses a query without words", async () => {
    const { w } = await worldWith("An ibex");
    expect(await w.json(["search", "ibex", "--here"])).to.have.length(1);
    expect(await w.json(["search", "ibex", "--here"], { cwd: w.home })).to.deep.equal([]);
    const { code, err } = await w.run(["search", "--", "-*?"]);
    expect([code, err]).to.deep.equal([1, "orca: Give a word to search for.\n"]);
  });
});
