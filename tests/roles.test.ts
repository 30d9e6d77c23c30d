import { expect } from "chai";
import { modelOf, read, worldWithProviders } from "./support/providers.ts";
import { call, inOrder, say } from "./support/script.ts";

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

  it("hands over when it fails", async () => {
    const w = await worldWithProviders({ config, script: inOrder({ status: 404 }, say("main")) });
    expect(await w.ok(["exec", "What is this?"])).to.equal("main\n");
  });
});
