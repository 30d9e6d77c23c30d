import { expect } from "chai";
import { picture } from "./support/pictures.ts";
import { modelOf, pricing, read, worldWithProviders } from "./support/providers.ts";
import { call, inOrder, say } from "./support/script.ts";
import { shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const limited = { status: 429, message: "Too many requests", headers: { "retry-after": "0" } };
const apisOf = (w) => w.steps().map(({ api }) => api);

describe("the fallback model", () => {
  const config = `[roles]\nfallback = "${modelOf.anthropic}"`;

  it("continues the conversation for the rest of the turn, and the next turn tries the main model", async () => {
    const w = await worldWithProviders({
      config,
      script: inOrder(
        read("README.md"),
        limited,
        limited,
        read("README.md"),
        say("from the spare"),
      ),
    });
    const { code, err, of } = await w.exec(["go"]);
    expect([code, w.results().length]).to.deep.equal([0, 2]);
    expect(err).to.include(`Too many requests · ${modelOf.anthropic} takes over`);
    expect(of("usage.updated").at(-1).by_role).to.have.keys("main", "fallback");
    await w.ok(["exec", "resume", "--last", "more"]);
    expect(apisOf(w).join()).to.equal("chat,chat,chat,anthropic,anthropic,chat");
  });

  it("does not hide a wrong key", async () => {
    const w = await worldWithProviders({ config, script: inOrder({ status: 401 }) });
    expect([(await w.run(["exec", "go"])).code, apisOf(w)]).to.deep.equal([1, ["chat"]]);
  });

  it("costs the main model no retries when it has no key itself", async () => {
    const w = await worldWithProviders({ config, script: inOrder(limited, limited, limited) });
    await w.ok(["exec", "go"], { env: { ANTHROPIC_KEY: "" } });
    expect(apisOf(w).join()).to.equal("chat,chat,chat,chat");
  });

  it("gives the main model its retries back when it is set up wrongly itself", async () => {
    const w = await worldWithProviders({
      config,
      script: inOrder(
        limited,
        limited,
        { status: 404, message: "No such model" },
        limited,
        limited,
      ),
    });
    const { code, err } = await w.run(["exec", "go"]);
    expect([code, apisOf(w).join()]).to.deep.equal([0, "chat,chat,anthropic,chat,chat,chat"]);
    expect(err).to.include("No such model");
  });

  it("is not used under a cost budget when it has no price", async () => {
    const w = await worldWithProviders({ config, script: inOrder(limited, limited) });
    const { code, err } = await w.run(["exec", "--max-cost-usd", "1", "go"]);
    expect([code, apisOf(w).join()]).to.deep.equal([0, "chat,chat,chat"]);
    expect(err).to.include(`the price of ${modelOf.anthropic} is unknown`);
  });

  it("also serves subagents, side questions and /compact", async () => {
    const spare = inOrder(call("subagent", { description: "look", prompt: "look" }));
    const w = await worldWithProviders({
      config: `auto_memory = false\n${config}`,
      script: ({ api }) => (api === "chat" ? limited : spare()),
      side: ({ api }) => (api === "chat" ? limited : say("aside")),
    });
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "go");
    expect((await client.nth("turn.completed")).status).to.equal("success");
    expect(w.results()[0]).to.include("done");
    const { answer } = await client.request("side/ask", { sessionId, question: "why?" });
    expect(answer).to.equal("aside");
    await client.request("session/compact", { sessionId });
    expect((await client.nth("turn.completed", 2)).status).to.equal("success");
    expect(client.of("context.compacted")).to.have.length(1);
  });
});

describe("the light model", () => {
  const config = `[roles]\nlight = "${modelOf.gemini}"`;

  it("reads and answers a short question, and leaves work to the main model", async () => {
    const w = await worldWithProviders({ config, script: inOrder(read("README.md")) });
    const { of } = await w.exec(["What does the README say?"]);
    expect(of("usage.updated").at(-1).by_role).to.have.keys("light");
    await w.ok(["exec", "resume", "--last", "Can you fix the typo?"]);
    expect(apisOf(w).join()).to.equal("gemini,gemini,chat");
  });

  it("hands over as soon as it wants a change, and its own call never runs", async () => {
    const write = (path) => call("write_file", { path, content: "x" });
    const w = await worldWithProviders({
      config,
      script: inOrder(read("README.md"), write("light.txt"), write("main.txt")),
    });
    await w.ok(["exec", "Is the README right?"]);
    expect(apisOf(w).join()).to.equal("gemini,gemini,chat,chat");
    expect([w.has("light.txt"), w.has("main.txt")]).to.deep.equal([false, true]);
  });

  for (const message of ["prompt is too long", "Content Exists Risk"]) {
    it(`costs the conversation nothing when it answers "${message}"`, async () => {
      const w = await worldWithProviders({
        config,
        script: ({ api }) => (api === "gemini" ? { status: 400, message } : say("first answer")),
      });
      await w.ok(["exec", "start"]);
      await w.ok(["exec", "resume", "--last", "What is this?"]);
      expect(apisOf(w).join()).to.equal("chat,gemini,chat");
      expect(w.steps()[2].text).to.match(/start[^]*first answer[^]*What is this/);
    });
  }

  it("is passed over when the conversation is too long for it, or has images that it cannot see", async () => {
    const w = await worldWithProviders({
      config: `${config}\n[models."gemini/*"]\ncontext_window = 16000\nsupports_images = false`,
      files: { "shot.png": await picture() },
      script: inOrder({ text: "ok", usage: { prompt_tokens: 15_000 } }),
    });
    for (const start of [["start"], ["--image", "shot.png", "start"]]) {
      await w.ok(["exec", ...start]);
      await w.ok(["exec", "resume", "--last", "What is this?"]);
    }
    expect(apisOf(w).join()).to.equal("chat,chat,chat,chat");
  });

  it("leaves the question to the main model under a cost budget when it has no price", async () => {
    const w = await worldWithProviders({ config: `${config}\n${pricing("deepseek-*")}` });
    const { code, err } = await w.run(["exec", "--max-cost-usd", "1", "What is this?"]);
    expect([code, apisOf(w).join()]).to.deep.equal([0, "chat"]);
    expect(err).to.include(`the price of ${modelOf.gemini} is unknown`);
  });

  it("hands over when it fails", async () => {
    const w = await worldWithProviders({ config, script: inOrder({ status: 404 }, say("main")) });
    expect(await w.ok(["exec", "What is this?"])).to.equal("main\n");
  });
});
