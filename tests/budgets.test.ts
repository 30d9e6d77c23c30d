import { expect } from "chai";
import { byRole, child, delegate } from "./support/agents.ts";
import { apis, modelOf, pricing, read, worldWithProviders } from "./support/providers.ts";
import { gate, inOrder, say } from "./support/script.ts";
import { needsOwnDaemon, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const config = `auto_memory = false\n${pricing("*", { miss: 1, hit: 0.1, output: 10 })}`;
const worldOf = (script, more = "") => worldWithProviders({ config: config + more, script });
const costOf = ({ of }) => of("usage.updated").at(-1).estimated_cost_usd;

const limitOf = ({ body }) =>
  body.max_tokens ??
  body.max_completion_tokens ??
  body.max_output_tokens ??
  body.generationConfig?.maxOutputTokens;

/** A reply that runs into the request's output limit. */
function longest(request) {
  const [input, output] = [request.bytes >> 2, limitOf(request) ?? 128_000];
  const usage = { input_tokens: input, output_tokens: output };
  const ending = {
    chat: { finish: "length", usage: { prompt_tokens: input, completion_tokens: output } },
    anthropic: { finish: "max_tokens", usage },
    responses: { finish: "max_output_tokens", usage },
    gemini: {
      finish: "MAX_TOKENS",
      usage: { promptTokenCount: input, candidatesTokenCount: output },
    },
  };
  return { text: "The start", ...ending[request.api] };
}

describe("a budget in dollars or tokens", () => {
  it("lowers the output limit of every API, and ends with the reply that it cuts", async () => {
    const w = await worldOf(longest);
    for (const api of apis) {
      const run = await w.exec(["-m", modelOf[api], "--max-cost-usd", "0.05", "hi"]);
      expect([run.code, run.of("usage.updated").length], api).to.deep.equal([4, 1]);
      expect(costOf(run), api).to.be.within(0.045, 0.05);
      expect(run.of("model.response.completed")[0].assistant_content).to.equal("The start");
    }
    const { of, end } = await w.exec(["--max-tokens", "9000", "hi"]);
    expect(end.terminal.stopped.reason).to.have.keys("token_budget");
    expect(of("usage.updated").at(-1).total_tokens).to.be.within(7000, 9000);
  });

  it("sets no limit while much is left, and sends nothing if the input would take it all", async () => {
    const w = await worldOf(inOrder());
    await w.ok(["exec", "--max-cost-usd", "20", "hi"]);
    const { code, err } = await w.run([
      "exec",
      "--max-cost-usd",
      "0.05",
      "word ".repeat(25_000) + "?",
    ]);
    expect([code, w.steps().map(limitOf)]).to.deep.equal([4, [undefined]]);
    expect(err).to.match(/has \$0\.05 left, and the next request needs \$0\.05\d/);
  });

  it("keeps thought within the limit, in the terms of each model", async () => {
    const w = await worldOf(inOrder());
    const bodyOf = async (model, dollars = "0.05") => {
      await w.ok(["exec", "-m", model, "--max-cost-usd", dollars, "hi"]);
      return w.steps().at(-1).body;
    };
    const claude = await bodyOf("anthropic/claude-haiku-4-5");
    expect(claude.thinking.budget_tokens).to.be.within(1024, claude.max_tokens - 1000);
    expect(await bodyOf("anthropic/claude-haiku-4-5", "0.014")).not.to.have.property("thinking");
    const { thinkingConfig, maxOutputTokens } = (await bodyOf("gemini/gemini-2.5-pro"))
      .generationConfig;
    expect(thinkingConfig.thinkingBudget).to.be.within(512, maxOutputTokens - 1000);
    expect(await bodyOf("chat/gpt-5")).to.have.property("max_completion_tokens");
  });

  it("finds a limit that the model accepts, and goes on after a reply which that one cuts", async () => {
    const replies = inOrder(longest, say("The end"));
    const w = await worldOf((request) => {
      if (request.body.max_tokens) {
        const message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
        return { status: 400, message };
      }
      const tooLarge = { status: 400, message: "max_tokens is too large: at most 16384" };
      return limitOf(request) <= 16_384 ? replies(request) : tooLarge;
    });
    const run = await w.exec(["-m", modelOf.chat, "--max-cost-usd", "1", "hi"]);
    expect([run.code, run.of("usage.updated").length]).to.deep.equal([0, 2]);
  });

  it("counts what the provider has just cached at the price of a cache hit", async () => {
    const usage = {
      prompt_tokens: 100_000,
      prompt_cache_hit_tokens: 99_000,
      completion_tokens: 10,
    };
    const w = await worldOf(inOrder({ ...read("README.md"), usage }, say("done")));
    await w.ok(["exec", "--max-cost-usd", "0.05", "hi"]);
    expect(limitOf(w.steps()[1])).to.be.within(2500, 2820);
  });

  it("holds over retries that are billed", async () => {
    const w = await worldOf((request) => {
      const completion_tokens = Math.min(3000, limitOf(request));
      return { text: "", usage: { prompt_tokens: 3000, completion_tokens } };
    });
    const run = await w.exec(["--max-cost-usd", "0.05", "hi"]);
    expect([run.code, w.steps().length]).to.deep.equal([4, 2]);
    expect(costOf(run)).to.be.at.most(0.05);
  });

  it("holds over a side request and the daily cap", async () => {
    needsOwnDaemon();
    const w = await worldWithProviders({
      config: `${config}[budget]\ndaily_cost_usd = 0.05\n[roles]\nsupervisor = "deepseek-v4-pro"\n[supervisor]\nwhen = "final"\nwait = true`,
      script: inOrder({ calls: [{ name: "write_file", args: { path: "a", content: "" } }] }),
      side: longest,
    });
    const run = await w.exec(["hi"]);
    expect(run.of("usage.updated").map(({ role }) => role)).to.include("supervisor");
    expect(costOf(run)).to.be.within(0.04, 0.05);
  });

  it("is shared by subagents and by a workflow's agents that run at once", async () => {
    needsOwnDaemon();
    const names = ["a1", "a2", "a3", "a4"];
    const w = await worldOf(
      byRole({ root: [delegate(...names.map((name) => child(name)))], a: [longest] }),
    );
    const client = await w.client();
    const spentToday = async () => (await client.request("usage/get", {})).today.estimatedCostUsd;
    expect((await w.run(["exec", "--max-cost-usd", "0.1", "ROLE-root"])).code).to.equal(4);
    const first = await spentToday();
    expect(first).to.be.within(0.09, 0.1);

    w.write(
      "flow.js",
      `await Promise.all(${JSON.stringify(names)}.map((n) => agent("ROLE-" + n)));`,
    );
    expect((await w.run(["workflow", "run", "flow.js", "--max-cost-usd", "0.1"])).code).to.equal(4);
    expect((await spentToday()) - first).to.be.within(0.09, 0.1);
  });

  it("lets subagents run together while it covers them all, and in turn otherwise", async () => {
    const both = gate();
    let arrived = 0;
    const meet = async () => {
      if (++arrived === 2) both.open();
      await both;
      return say("met");
    };
    const w = await worldOf(byRole({ root: [delegate(child("a1"), child("a2"))], a: [meet] }));
    await w.ok(["exec", "--max-cost-usd", "5", "ROLE-root"]);
    await w.ok(["exec", "--max-cost-usd", "0.1", "ROLE-root"]);
    expect(arrived).to.equal(4);
  });
});
