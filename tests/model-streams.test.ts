import { setImmediate as nextTurn } from "node:timers/promises";
import { expect } from "chai";
import fc from "fast-check";
import { modelClient } from "./support/model-client.ts";
import { anthropicApi } from "./support/model-server/anthropic.ts";
import { chatApi } from "./support/model-server/chat.ts";
import { dataFrame, streamOf } from "./support/model-server/frames.ts";
import { geminiApi } from "./support/model-server/gemini.ts";
import { responsesApi } from "./support/model-server/responses.ts";
import { gate, inOrder, rejection, say } from "./support/script.ts";
import { shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const delta = (fields, finish_reason) => ({ choices: [{ delta: fields, finish_reason }] });
const calling = (...tool_calls) => delta({ tool_calls });
const part = (fields, name, text) => ({ ...fields, function: { name, arguments: text } });
const callsOf = ({ toolCalls }) =>
  toolCalls.map((call) => `${call.functionName} ${call.arguments}`);

describe("reading a model's stream", () => {
  const words = fc.string({ unit: "grapheme", minLength: 1, maxLength: 12 });
  const replies = fc.record({
    reasoning: words,
    chunks: fc.array(words, { maxLength: 4 }).map((chunks) => ["é😀\ndata: ", ...chunks]),
    calls: fc.array(
      words.map((path) => ({ name: "read", json: JSON.stringify({ path }) })),
      { maxLength: 3 },
    ),
  });

  for (const api of [chatApi, anthropicApi, responsesApi, geminiApi]) {
    it(`${api.name}: gives the same reply wherever its bytes are split`, async () => {
      let pieces;
      const { ask } = await modelClient(() => ({
        async raw(response) {
          for (const piece of pieces) {
            await new Promise((sent) => response.write(piece, sent));
            await nextTurn();
          }
          response.end();
        },
      }));
      const lineEnds = fc.constantFrom("\n", "\r\n");
      const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1, maxLength: 8 });
      const property = fc.asyncProperty(replies, lineEnds, sizes, async (sent, lineEnd, steps) => {
        let serial = 0;
        const context = { request: { body: {} }, issued: new Map(), nextId: () => ++serial };
        const frames = [": keep-alive\n\n", ...api.stream(sent, context)];
        const bytes = Buffer.from(frames.join("").replaceAll("\n", lineEnd));
        pieces = [];
        for (let at = 0; at < bytes.length;)
          pieces.push(bytes.subarray(at, (at += steps[pieces.length % steps.length])));
        const reply = await ask(`${api.name}/m`);
        const text = sent.chunks.join("");
        expect(reply).to.deep.include({
          text,
          streamed: text,
          reasoning: sent.reasoning,
          retries: [],
        });
        expect(callsOf(reply)).to.deep.equal(sent.calls.map(({ json }) => `read ${json}`));
        expect(reply.usage).to.include({ totalTokens: 110, cacheTokens: 60 });
      });
      await fc.assert(property, { seed: 6, numRuns: 30 });
    });
  }

  it("keeps every word of a long reply that arrives in one burst", async () => {
    const text = Array.from({ length: 5000 }, (_, n) => `${n}${['"', "\\", "\n", "é😀"][n % 4]}`);
    const { ask } = await modelClient(() => ({ text, calls: [{ name: "a" }] }));
    const reply = await ask();
    expect(reply).to.include({ text: text.join(""), streamed: text.join("") });
    expect(callsOf(reply)).to.deep.equal(["a {}"]);
  });

  const [A, B] = ['{"n":1}', '{"n":2}'];
  const twoCalls = {
    "no index": [
      calling(part({ id: "x" }, "a", '{"n"')),
      calling(part({}, null, ":1}")),
      calling(part({ id: "y" }, "b", B)),
    ],
    "an index that is always 0": [
      calling(part({ index: 0, id: "x" }, "a", A)),
      calling(part({ index: 0, id: "y" }, "b", B)),
    ],
    "a first index of 1, and no ids": [
      calling(part({ index: 1 }, "a", A), part({ index: 2 }, "b", B)),
    ],
    "an empty id and name on later pieces": [
      calling(part({ index: 0, id: "x" }, "a", "{")),
      calling(part({ index: 0, id: "" }, "", '"n":1}')),
      calling(part({ index: 1, id: "y" }, "b", B)),
    ],
    "the name after the id": [
      calling({ index: 0, id: "x" }),
      calling({ index: 0, function: null }),
      calling(part({ index: 0 }, "a", A)),
      calling(part({ index: 1, id: "y" }, "b", B)),
    ],
    "arguments that are sent again as they grow": [
      calling(part({ index: 0, id: "x" }, "a", '{"n"')),
      calling(part({ index: 0 }, null, A)),
      calling(part({ index: 1, id: "y" }, "b", B)),
    ],
    "arguments as objects, and one id twice": [
      calling(
        part({ index: 0, id: "x" }, "a", { n: 1 }),
        part({ index: 1, id: "x" }, "b", { n: 2 }),
      ),
    ],
    "a finish on every chunk, and chunks without choices": [
      { choices: null },
      delta({ tool_calls: [part({ index: 0, id: "x" }, "a", A)] }, "stop"),
      {},
      calling(),
      delta({ tool_calls: [part({ index: 1, id: "y" }, "b", B)] }, "stop"),
    ],
  };
  for (const [quirk, events] of Object.entries(twoCalls)) {
    it(`finds the calls of a compatible server with ${quirk}`, async () => {
      const reply = await (await modelClient(() => streamOf(...events, "[DONE]"))).ask();
      expect(callsOf(reply)).to.deep.equal([`a ${A}`, `b ${B}`]);
      expect(new Set(reply.toolCalls.map(({ id }) => id).filter(Boolean)).size).to.equal(2);
    });
  }

  it("sends a compatible server's reasoning state back, and broken arguments as an empty object", async () => {
    const extra_content = { google: { thought_signature: "sig" } };
    const detail = (fields) =>
      delta({ reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
    const events = [
      detail({ text: "one " }),
      detail({ text: "two", signature: "s" }),
      calling(part({ id: "x", extra_content }, "a", "<xml>")),
    ];
    const { ask, server } = await modelClient(inOrder(streamOf(...events, "[DONE]")));
    const result = { role: "tool", callId: "x", name: "a", text: "bad \ud83d" };
    await ask("chat/m", { messages: [{ role: "assistant", ...(await ask()) }, result] });
    expect(server.requests[1].body.messages[1]).to.deep.nested.include({
      reasoning_details: [{ type: "reasoning.text", index: 0, text: "one two", signature: "s" }],
      "tool_calls[0].extra_content": extra_content,
      "tool_calls[0].function.arguments": "{}",
    });
  });

  it("gives Mistral ids of nine characters, and no user message straight after a result", async () => {
    const { ask, server } = await modelClient(inOrder());
    const toolCalls = [{ id: "toolu_long_id", functionName: "a", arguments: "{}" }];
    const messages = [
      { role: "assistant", text: "", toolCalls },
      { role: "tool", callId: "toolu_long_id", text: "r" },
      { role: "user", text: "more" },
    ];
    await ask("mistral/m", { messages });
    const sent = server.requests[0].body.messages;
    expect(sent.map(({ role }) => role).join()).to.equal("system,assistant,tool,assistant,user");
    expect(sent[2].tool_call_id).to.match(/^[a-z0-9]{9}$/);
  });

  it("makes roles alternate for Mistral's and Gemma's models, whoever serves them", async () => {
    const { ask, server } = await modelClient(inOrder());
    const toolCalls = [{ id: "toolu_long_id", functionName: "a", arguments: "{}" }];
    const messages = [
      { role: "user", text: "a note" },
      { role: "user", text: "a prompt" },
      { role: "assistant", text: "", toolCalls },
      { role: "tool", callId: "toolu_long_id", text: "r" },
      { role: "assistant", text: "", toolCalls: [] },
      { role: "user", text: "more" },
    ];
    for (const id of ["mistralai/Devstral-Small-2", "gemma-3-12b-it", "qwen3"])
      await ask(`chat/${id}`, { messages });
    const sent = server.requests.map(({ body }) => body.messages.slice(1));
    expect(sent.map((each) => each.map(({ role }) => role[0]).join(""))).to.deep.equal([
      "uauatau",
      "uauatau",
      "uuatu",
    ]);
    expect(sent[0][4].tool_call_id).to.match(/^[a-z0-9]{9}$/);
  });

  it("does without reasoning summaries for an OpenAI account that may not have them", async () => {
    const message = "Your organization must be verified to generate reasoning summaries.";
    const { ask, server } = await modelClient(({ body, headers }) =>
      body.reasoning.summary && headers.authorization.endsWith("first-key")
        ? { status: 400, message }
        : say("ok"),
    );
    for (const key of ["first-key", "first-key", "verified"]) await ask("responses/o3", { key });
    expect(server.requests.map(({ body }) => body.reasoning.summary)).to.deep.equal([
      "auto",
      undefined,
      undefined,
      "auto",
    ]);
  });

  it("asks each OpenAI model only for an effort that it takes", async () => {
    const { ask, server } = await modelClient(inOrder());
    for (const id of ["gpt-5.1", "gpt-5.2", "gpt-5.6-sol"]) await ask(`responses/${id}`);
    await ask("responses/gpt-5-pro", { effort: "low" });
    expect(server.requests.map(({ body }) => body.reasoning.effort).join()).to.equal(
      "high,xhigh,max,high",
    );
  });

  it("knows an overflow in the words of Together and LM Studio", async () => {
    for (const message of [
      "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4097.",
      "However, the model is loaded with context length of only 32768 tokens",
    ]) {
      const { ask } = await modelClient(() => ({ status: 400, message }));
      expect((await rejection(ask())).kind).to.equal("overflow");
    }
  });

  it("hides call markup that leaks into the text, unless it is quoted", async () => {
    const texts = (...contents) =>
      streamOf(...contents.map((content) => delta({ content })), "[DONE]");
    const { ask } = await modelClient(
      inOrder(texts("Now <｜DS", "ML｜ calls>…"), texts("It is `<｜DSML｜", " calls>`")),
    );
    expect(await ask()).to.include({ streamed: "Now ", finish: "malformed_call" });
    expect(await ask()).to.include({ streamed: "It is `<｜DSML｜ calls>`", finish: "stop" });
  });

  it("asks again after an empty, a truncated or a misshapen reply", async () => {
    const { ask } = await modelClient(
      inOrder(
        say(""),
        streamOf({ type: "message_start", message: {} }),
        streamOf({ type: "message_delta" }),
      ),
    );
    const { text, retries } = await ask("anthropic/m");
    expect(text).to.equal("done");
    expect(retries.join()).to.match(
      /empty reply.*before the reply was complete.*not of the anthropic API/,
    );
  });

  it("gives up on a stream that stalls, and on one of nothing but keep-alives", async () => {
    const keepAlives = (response) => {
      const timer = setInterval(() => response.write(": keep-alive\n\n"), 20);
      response.on("close", () => clearInterval(timer));
    };
    const stalls = (response) => response.write(dataFrame(delta({ content: "half" })));
    const silent = await modelClient(inOrder({ raw: stalls }, { raw() {} }), { stallMs: 300 });
    const afterStalls = await silent.ask();
    expect(afterStalls.streamed).to.equal("done");
    expect(afterStalls.retries.join()).to.match(/went silent.*went silent/);

    const busy = await modelClient(inOrder({ raw: keepAlives }), { dataMs: 1000, queuedMs: 1 });
    let isQueued = false;
    const { retries } = await busy.ask("chat/m", { onQueued: () => (isQueued = true) });
    expect([retries[0], isQueued]).to.deep.equal(["chat sent no data for 1 s", true]);
  });

  it("makes every request of a limited key wait, and no other key's", async () => {
    const { ask, server } = await modelClient(
      inOrder({ status: 429, headers: { "retry-after": "200" } }),
    );
    const [limited, queued, stop] = [gate(), gate(), new AbortController()];
    const first = rejection(ask("chat/m", { signal: stop.signal, onRetry: limited.open }));
    await limited;
    const second = rejection(ask("chat/m", { signal: stop.signal, onQueued: queued.open }));
    await queued;
    await ask("chat/m", { key: "second-key" });
    expect(server.requests.map(({ headers }) => headers.authorization)).to.deep.equal([
      "Bearer first-key",
      "Bearer second-key",
    ]);
    stop.abort("stopped");
    expect(await Promise.all([first, second])).to.deep.equal(["stopped", "stopped"]);
  });
});
