import { expect } from "chai";
import { dataFrame } from "./support/model-server/frames.ts";
import { modelOf, pricing, read, worldWithProviders } from "./support/providers.ts";
import { call, inOrder, say, until } from "./support/script.ts";
import { startSite } from "./support/site.ts";
import { createWorld } from "./support/world.ts";

const quiet = "auto_memory = false\n";
const costOf = ({ of }) => of("usage.updated").at(-1).estimated_cost_usd;
/** One dollar at the prices of `pricing`. */
const dollar = { prompt_tokens: 0, completion_tokens: 500_000 };

describe("cost", () => {
  it("follows the user's prices, with cache reads and writes apart", async () => {
    const usage = {
      input_tokens: 1000,
      cache_read_input_tokens: 20_000,
      cache_creation_input_tokens: 4000,
      output_tokens: 500,
    };
    const w = await worldWithProviders({
      config: `${pricing("anthropic/*")}input_cache_write = 1.25`,
      script: () => ({ text: "ok", usage }),
    });
    expect(costOf(await w.exec(["-m", modelOf.anthropic, "hi"]))).to.be.closeTo(0.009, 1e-9);
  });

  it("refuses a cost budget on a model with no price, before any request", async () => {
    const w = await worldWithProviders();
    const { code, err } = await w.run(["exec", "-m", modelOf.chat, "--max-cost-usd", "1", "hi"]);
    expect([code, w.model.requests.length]).to.deep.equal([1, 0]);
    expect(err).to.include(`[models."${modelOf.chat}".pricing]`);
    const { of } = await w.exec(["-m", modelOf.chat, "--max-tokens", "10000", "hi"]);
    expect(of("usage.updated")[0].unpriced).to.equal(true);
  });

  it("holds the daily cap over all sessions and a restart, but not against a free model", async () => {
    const w = await worldWithProviders({
      config: `${quiet}[budget]\ndaily_cost_usd = 1.5\n${pricing("deepseek-*")}${pricing("chat/*", { miss: 0, hit: 0, output: 0 })}`,
      script: () => ({ text: "ok", usage: dollar }),
    });
    await w.ok(["exec", "one"]);
    await w.ok(["exec", "--no-history", "two"]);
    await w.ok(["daemon", "stop"]);
    const { code, err } = await w.run(["exec", "three"]);
    expect([code, w.steps().length]).to.deep.equal([4, 2]);
    expect(err).to.include("daily cap of $1.5");
    await w.ok(["exec", "-m", modelOf.chat, "four"]);
  });

  it("counts a subagent once in the day, and under its own role in the session", async () => {
    const replies = [
      call("subagent", { description: "look", prompt: "look" }),
      say("seen"),
      say("done"),
    ];
    const w = await createWorld({
      config: quiet + pricing("deepseek-*"),
      script: inOrder(...replies.map((reply) => ({ ...reply, usage: dollar }))),
    });
    const sessionId = (await w.exec(["go"])).end.session_id;
    const { rows, total, today } = await (await w.client()).request("usage/get", { sessionId });
    expect(rows.map(({ role, usage }) => [role, usage.estimatedCostUsd])).to.deep.equal([
      ["main", 2],
      ["subagent", 1],
    ]);
    expect([total.estimatedCostUsd, today.estimatedCostUsd]).to.deep.equal([3, 3]);
  });

  it("counts replies that were of no use, though the turn fails", async () => {
    const w = await createWorld({
      config: quiet + pricing("deepseek-*"),
      script: () => ({ text: "", usage: dollar }),
    });
    const run = await w.exec(["go"]);
    const { today } = await (await w.client()).request("usage/get", {});
    expect([run.code, costOf(run), today.estimatedCostUsd]).to.deep.equal([1, 3, 3]);
  });

  it("estimates an interrupted reply, with what went before it as cached", async () => {
    const started = dataFrame({ choices: [{ delta: { content: "word".repeat(1000) } }] });
    const w = await createWorld({
      config: quiet,
      script: inOrder(read("README.md"), { raw: (response) => response.write(started) }),
    });
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "go");
    await client.nth("assistant.message.delta");
    await client.request("turn/interrupt", { sessionId });
    const { usage } = await client.nth("turn.completed");
    expect(usage.outputTokens).to.equal(1010);
    expect(usage.cacheTokens / usage.inputTokens).to.be.within(0.8, 0.999);
  });

  describe("from the price list", () => {
    const model = {
      limit: { context: 4_000_000 },
      cost: { input: 1, output: 2, context_over_200k: { input: 3, output: 4 } },
    };
    const list = { google: { models: { "gemini-3-pro": model } }, broken: null };
    const run = ["-m", modelOf.gemini, "--max-cost-usd", "5", "hi"];
    const using = (promptTokenCount) => ({ text: "ok", usage: { promptTokenCount } });

    it("takes prices and windows, and fetches them once a day with no key", async () => {
      const site = await startSite({ "/api.json": JSON.stringify(list) });
      const w = await worldWithProviders({
        config: `[pricing]\nurl = "${site.url}/api.json"`,
        script: inOrder(say("DeepSeek"), using(100_000), using(300_000)),
      });
      await w.ok(["exec", "hi"]);
      expect(site.seen).to.have.length(0);
      const first = await w.exec(run);
      expect([costOf(first), first.of("context.updated")[0].limit_tokens]).to.deep.equal([
        0.1, 4_000_000,
      ]);
      await w.ok(["daemon", "stop"]);
      expect(costOf(await w.exec(run))).to.equal(0.9);
      expect(site.seen).to.have.length(1);
      expect(JSON.stringify(site.seen[0].headers)).not.to.include("key");
    });

    it("does not hold a run up while the list is slow", async () => {
      const site = await startSite({ "/api.json": () => {} });
      const w = await worldWithProviders({
        config: `[pricing]\nurl = "${site.url}/api.json"`,
        script: inOrder(read("README.md")),
      });
      await w.ok(["exec", "-m", modelOf.gemini, "hi"]);
      await until(() => site.seen.length === 1, "the request for the list");
      expect(site.seen[0].socket.destroyed).to.equal(false);
    });

    it("is not asked when refresh is off", async () => {
      const site = await startSite({ "/api.json": JSON.stringify(list) });
      const w = await worldWithProviders({
        config: `[pricing]\nrefresh = false\nurl = "${site.url}/api.json"`,
      });
      expect([(await w.exec(run)).code, site.seen.length]).to.deep.equal([1, 0]);
    });
  });
});
