import { expect } from "chai";
import { dataFrame, streamOf } from "./support/model-server/frames.ts";
import { apis, keyOf, modelOf, read, worldWithProviders } from "./support/providers.ts";
import { openScreen } from "./support/screen.ts";
import { call, inOrder, say } from "./support/script.ts";
import { KEY, createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const historyOf = ({ body }) => body.messages ?? body.input ?? body.contents;
const files = { "a.txt": "alpha\n", "b.txt": "beta\n" };
const stateOf = {
  chat: "I should read.",
  anthropic: "signature-",
  responses: "sealed-",
  gemini: "thought-",
};
const cutOff = {
  chat: "length",
  anthropic: "max_tokens",
  responses: "max_output_tokens",
  gemini: "MAX_TOKENS",
};

describe("providers", () => {
  for (const api of apis) {
    it(`${api}: runs calls, replays its reasoning after a restart, and only extends its requests`, async () => {
      const w = await worldWithProviders({
        files,
        script: inOrder(
          { ...read("a.txt", "b.txt"), text: "Reading both." },
          call("no such.tool", {}),
          { reasoning: "Enough.", text: ["Both ", "are read."] },
        ),
      });
      const { code, of } = await w.exec(["-m", modelOf[api], "read them"]);
      expect([code, w.model.refusals]).to.deep.equal([0, []]);
      expect(of("model.response.completed").at(-1)).to.include({
        assistant_content: "Both are read.",
        assistant_reasoning: "Enough.",
      });
      expect(of("usage.updated")[0]).to.include({
        input_tokens: 100,
        cache_tokens: 60,
        output_tokens: 10,
      });
      await w.ok(["daemon", "stop"]);
      await w.ok(["exec", "resume", "--last", "and now?"]);

      const steps = w.steps();
      expect([steps.length, w.model.refusals]).to.deep.equal([4, []]);
      expect(w.results().join()).to.match(/alpha[^]*beta/);
      expect(steps[3].text).to.include(stateOf[api]);
      for (const [index, earlier] of steps.slice(0, -1).entries()) {
        const history = historyOf(earlier);
        expect(historyOf(steps[index + 1]).slice(0, history.length)).to.deep.equal(history);
      }
    });

    it(`${api}: never runs a call of a reply that the output limit cut`, async () => {
      const write = call("write_file", { path: "cut.txt", content: "half" });
      const w = await worldWithProviders({
        script: inOrder(
          { ...write, finish: cutOff[api] },
          { reasoning: "Hm", finish: cutOff[api] },
        ),
      });
      expect(await w.ok(["exec", "--yolo", "-m", modelOf[api], "write"])).to.equal("done\n");
      expect([w.has("cut.txt"), w.model.refusals]).to.deep.equal([false, []]);
    });
  }

  it("carries one conversation through every API, and gives each provider only its own key", async () => {
    let n = 0;
    const w = await worldWithProviders({
      files,
      script: () => (n++ % 2 === 0 ? read("a.txt", "b.txt") : { reasoning: "So.", text: "ok" }),
    });
    await w.ok(["exec", "start"]);
    const route = [
      ...Object.values(modelOf),
      "deepseek-flash",
      "anthropic/claude-haiku-4-5",
      "responses/gpt-4.1",
      modelOf.anthropic,
    ];
    for (const model of route) await w.ok(["exec", "-m", model, "resume", "--last", "again"]);
    expect([w.results().length, w.model.refusals]).to.deep.equal([18, []]);
    for (const { api, model, headers } of w.model.requests) {
      const sent = [KEY, ...apis.map(keyOf)].filter((key) => JSON.stringify(headers).includes(key));
      expect(sent).to.deep.equal([model.startsWith("deepseek") ? KEY : keyOf(api)]);
    }
  });

  it("drops thinking that Anthropic no longer accepts once, and keeps what comes after", async () => {
    const thought = { reasoning: "Hm.", text: "ok" };
    const w = await worldWithProviders({ script: inOrder(thought, read("README.md"), thought) });
    await w.ok(["exec", "-m", modelOf.anthropic, "first"]);
    await w.ok(["exec", "--tools", "read_file", "resume", "--last", "second"]);
    expect(w.model.refusals).to.have.length(1);
    expect(w.model.refusals[0]).to.include("bound to a different conversation");
    expect(w.steps().map(({ text }) => text.split("signature-").length - 1)).to.deep.equal([
      0, 0, 1,
    ]);
  });

  it("asks Anthropic and OpenAI to cache the conversation", async () => {
    const w = await worldWithProviders({ script: inOrder(say("a"), read("README.md")) });
    await w.ok(["exec", "-m", modelOf.anthropic, "hi"]);
    await w.ok(["exec", "-m", modelOf.responses, "hi"]);
    const [anthropic, first, second] = w.steps().map(({ body }) => body);
    expect([anthropic.cache_control, anthropic.system[0].cache_control]).to.deep.equal([
      { type: "ephemeral" },
      { type: "ephemeral" },
    ]);
    expect(first.prompt_cache_key).to.be.a("string").and.equal(second.prompt_cache_key);
    expect(first.store).to.equal(false);
  });

  it("uses the first provider with a key when DeepSeek has none, and says which", async () => {
    const w = await worldWithProviders();
    const { code, err } = await w.run(["exec", "hi"], {
      env: { DEEPSEEK_API_KEY: "", ANTHROPIC_KEY: "" },
    });
    expect([code, w.steps()[0].api]).to.deep.equal([0, "gemini"]);
    expect(err).to.include("Using gemini/gemini-flash-latest");
    expect((await w.run(["exec", "hi"])).err).not.to.include("Using");
  });

  it("says that another maker's model needs its provider's name", async () => {
    const w = await createWorld();
    const env = { DEEPSEEK_API_KEY: "", ORCA_BASE_URL: "" };
    const client = await w.client();
    const warningsFor = async (model) =>
      (await client.request("session/create", { cwd: w.cwd, env, model })).warnings.join();
    expect(await warningsFor("gpt-5.6-terra")).to.include("PROVIDER/gpt-5.6-terra");
    expect(await warningsFor("deepseek-v5")).to.equal("");
  });

  it("lists what each provider with a key offers", async () => {
    const w = await worldWithProviders();
    const listed = await w.json(["models"], { env: { CHAT_KEY: "" } });
    expect([...new Set(listed.map(({ provider }) => provider))]).to.have.members([
      "deepseek",
      "anthropic",
      "responses",
      "gemini",
    ]);
    expect(listed[0]).to.include({ name: "deepseek-flash", isDefault: true, supportsImages: true });
    expect(await w.ok(["models", "deepseek"])).to.match(/deepseek-v4-pro +1,048,576 +no +\$/);
    const { code, err } = await w.run(["models", "chat"], { env: { CHAT_KEY: "" } });
    expect(code).to.equal(1);
    expect(err).to.include("set CHAT_KEY");
    expect((await w.run(["models", "nobody"])).err).to.include('no provider "nobody"');
  });

  it("offers other providers and their models at a first run without a DeepSeek key", async () => {
    const w = await worldWithProviders({ config: 'mode = "auto-edit"' });
    const tui = openScreen(w, [], {
      env: { DEEPSEEK_API_KEY: "", ANTHROPIC_KEY: "", GEMINI_KEY: "", RESPONSES_KEY: "" },
    });
    await tui.answer("Do you trust this folder?", "1");
    await tui.answer("other providers", "escape");
    await tui.shows("Choose a provider", "needs no key");
    tui.send("responses");
    await tui.shows("Paste your responses API key");
    tui.paste("pasted-key-0123456789");
    await tui.answer("••••", "enter");
    await tui.shows("Choose a model", "responses/deepseek-v4-pro");
    tui.press("down", "enter");
    await tui.shows("context left");
    tui.send("hi");
    await tui.shows("● done");
    const [{ api, model, headers }] = w.steps();
    expect([api, model, headers.authorization]).to.deep.equal([
      "responses",
      "deepseek-v4-pro",
      "Bearer pasted-key-0123456789",
    ]);
  });

  it("says how to replace a saved key that is refused", async () => {
    const w = await createWorld({ script: inOrder({ status: 401, message: "Bad key" }) });
    await w.ok(["login"], { stdin: "sk-saved-0123456789" });
    const { err } = await w.run(["exec", "hi"], { env: { DEEPSEEK_API_KEY: "" } });
    expect(err).to.include("Check the saved key").and.include("orca login");
  });

  describe("when a request fails", () => {
    const noWait = { "retry-after": "0" };
    const plain = (value) => ({ raw: (response) => response.end(JSON.stringify(value)) });
    const failures = [
      [
        { status: 401, message: `Key ${keyOf("anthropic")} is invalid` },
        /anthropic answered 401: Key \[key\] is invalid. Check the API key in ANTHROPIC_KEY/,
      ],
      [{ status: 402, message: "Insufficient Balance" }, /Insufficient Balance. Add credit/],
      [{ status: 404, message: "No such model" }, /No such model.*orca models/],
      [
        { status: 429, message: "Slow down", headers: { "retry-after": "7200" } },
        /Slow down. It asks for a wait of 7200 s/,
      ],
      [
        { status: 307, headers: { location: "/elsewhere" } },
        /redirected the request to \/elsewhere/,
      ],
      [{ status: 405, message: "Not Allowed" }, /Not Allowed. Check the base URL/],
      [plain({ error: "Unexpected endpoint or method." }), /or method. Check the base URL/],
      [plain({ status: "ok" }), /did not answer as a model API.*Check the base URL/],
      [
        streamOf({ type: "error", error: { code: "insufficient_quota", message: "Over quota" } }),
        /Over quota. Add credit/,
      ],
    ];

    it("reports a lasting error at once, in the provider's words and with what to do", async () => {
      const w = await worldWithProviders({ script: inOrder(...failures.map(([reply]) => reply)) });
      for (const [index, [, expected]] of failures.entries()) {
        const { code, err } = await w.run(["exec", "-m", modelOf.anthropic, "hi"]);
        expect(err).to.match(expected);
        expect([code, w.steps().length]).to.deep.equal([1, index + 1]);
      }
    });

    it("sets nothing aside for an error that speaks of images when there are none", async () => {
      const message = "The model gpt-image-9 does not exist";
      const w = await createWorld({ script: inOrder(read("README.md"), { status: 404, message }) });
      const { code, err } = await w.run(["exec", "my words"]);
      expect([code, w.steps().length]).to.deep.equal([1, 2]);
      expect(err).to.match(/does not exist.*orca models/);
      await w.ok(["exec", "resume", "--last", "again"]);
      expect(w.results()[0]).to.include("sample");
    });

    it("retries overload, an error inside a stream and a cut connection, and doubles no text", async () => {
      const partial = { choices: [{ delta: { content: "par" } }] };
      const cut = {
        raw: (response) => response.write(dataFrame(partial), () => response.destroy()),
      };
      const w = await createWorld({
        script: inOrder(
          { status: 503, message: "Too busy", headers: noWait },
          streamOf(partial, { error: { message: "Lost it" } }),
          cut,
          say("whole"),
        ),
      });
      const { code, of } = await w.exec(["hi"]);
      expect([code, of("model.response.completed")[0].assistant_content]).to.deep.equal([
        0,
        "whole",
      ]);
      expect(
        of("provider.retry")
          .map(({ reason }) => reason)
          .join("\n"),
      ).to.match(/Too busy\n.*Lost it\n.*connection/);
    });

    it("gives up after six attempts", async () => {
      const w = await createWorld({
        script: () => ({ status: 500, message: "Oops", headers: noWait }),
      });
      const { code, err } = await w.run(["exec", "hi"]);
      expect([code, w.steps().length]).to.deep.equal([1, 6]);
      expect(err).to.include("deepseek answered 500: Oops. Try again later");
    });
  });
});
