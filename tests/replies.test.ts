import { expect } from "chai";
import { modelClient } from "./support/model-client.ts";
import { dataFrame, namedFrame } from "./support/model-server/frames.ts";
import { apis, modelOf, worldWithProviders } from "./support/providers.ts";
import { expectOnlyGrowth, gate, inOrder, rejection, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const chatFrame = (delta, finish_reason) => dataFrame({ choices: [{ delta, finish_reason }] });
const streamed = (write) => ({
  raw: (response) => write(response.writeHead(200, { "content-type": "text/event-stream" })),
});
const joined = (deltas) => deltas.map(({ text }) => text).join("");

describe("a local model's reply", () => {
  it("runs calls that are written as text, and answers with neither them nor thought", async () => {
    const half = '<tool_call>\n{"name": "bash", "arguments": {"command": "echo half >> runs"}';
    const w = await worldWithProviders({
      script: inOrder(
        say([
          "<think>Run it.</think>\n<tool_",
          half.slice(6).replace("half", "a"),
          "}</tool_call>",
        ]),
        say(half),
        say("<function=bash>\n<parameter=command>\necho b >> runs\n</parameter>\n</function>"),
        say("<think>I am nearly"),
        say(["<thi", "nk>So.</th", "ink>\n\nBoth ran."]),
      ),
    });
    const { code, of } = await w.exec(["-m", modelOf.chat, "go"]);
    expect([code, w.read("runs")]).to.deep.equal([0, "a\nb\n"]);
    expect(joined(of("assistant.message.delta"))).to.equal("Both ran.");
    expect(joined(of("assistant.reasoning.delta"))).to.equal("Run it.I am nearlySo.");
    expect(w.steps()[2].said.at(-1)).to.include("nothing ran");
    expect(w.steps().at(-1).text).not.to.match(/<think>|<tool_call>|reasoning_content/);
    expectOnlyGrowth(w.steps());
  });

  it("is asked for again if it is only the JSON of a call, and is an answer if it is other JSON", async () => {
    const json = '{"name": "bash", "arguments": {"command": "touch ran"}}';
    const data = json.replace("bash", "get_weather");
    const calls = [
      json,
      `\`\`\`json\n${json}\n\`\`\``,
      `<tools>${json}</tools>`,
      `[TOOL_CALLS][${json}]`,
    ];
    const w = await createWorld({ script: inOrder(...[...calls, data].map((text) => say(text))) });
    expect([await w.ok(["exec", "go"]), w.has("ran")]).to.deep.equal([`${data}\n`, false]);
    for (const { said } of w.steps().slice(1)) expect(said.at(-1)).to.include("nothing ran");
    expectOnlyGrowth(w.steps());
  });

  it("is read the same over every API, and goes back as a proper call", async () => {
    const written = say('<think>Hm.</think><tool_call>{"name": "ls"}</tool_call>');
    for (const api of apis) {
      const { ask, server } = await modelClient(inOrder(written));
      const reply = await ask(`${api}/m`);
      expect(reply).to.include({ streamed: "", reasoning: "Hm.", finish: "stop" });
      const [{ id: callId, functionName: name }] = reply.toolCalls;
      const result = { role: "tool", callId, name, text: "a.txt", isError: false };
      const messages = [{ role: "user", text: "hi" }, { role: "assistant", ...reply }, result];
      await ask(`${api}/m`, { messages });
      expect(server.requests[1].results, api).to.have.length(1);
      expect(server.requests[1].text, api).not.to.include("<tool_call>");
    }
  });

  it("takes text back at a lone </think>, and expects one from then on", async () => {
    const held = gate();
    const late = streamed(async (response) => {
      response.write(chatFrame({ content: "Perhaps 41." }));
      await held;
      response.end(chatFrame({ content: "\n</think>\n\nIt is 42." }, "stop"));
    });
    const w = await createWorld({ script: inOrder(late, say(["Or 43?", "</think>", "No."])) });
    const client = await w.client();
    const sessionId = await client.open();
    await client.prompt(sessionId, "which?");
    await client.nth("assistant.message.delta");
    held.open();
    expect((await client.nth("turn.completed")).answer).to.equal("It is 42.");
    await client.prompt(sessionId, "sure?");
    await client.nth("turn.completed", 2);
    const shown = client.events
      .filter(({ type }) => type.startsWith("assistant."))
      .map(({ type, payload }) => `${type.split(".")[1]} ${payload.text ?? ""}`.trim());
    expect(shown).to.deep.equal([
      "message Perhaps 41.",
      "deltas",
      "reasoning Perhaps 41.",
      "message It is 42.",
      "reasoning Or 43?",
      "message No.",
    ]);
  });
});

describe("an interrupted reply", () => {
  const [thought, text] = ["Three designs.", "First, a queue. Second, "];
  const half = '{"command": "touch ran"}';
  const block = (index, content_block) =>
    namedFrame("content_block_start", { index, content_block });
  const chat = [
    chatFrame({ reasoning_content: thought }),
    chatFrame({ content: text }),
    chatFrame({ tool_calls: [{ index: 0, id: "c", function: { name: "bash", arguments: half } }] }),
  ];
  const beginnings = {
    "deepseek-flash": chat,
    [modelOf.chat]: chat,
    [modelOf.anthropic]: [
      block(0, { type: "thinking", thinking: thought }),
      block(1, { type: "text", text }),
      block(2, { type: "tool_use", id: "c", name: "bash" }),
    ],
    [modelOf.responses]: [
      namedFrame("response.reasoning_summary_text.delta", { delta: thought }),
      namedFrame("response.output_text.delta", { delta: text }),
      namedFrame("response.function_call_arguments.delta", { delta: half }),
    ],
    [modelOf.gemini]: [
      { text: thought, thought: true },
      { text },
      { functionCall: { name: "bash", args: JSON.parse(half) } },
    ].map((part) => dataFrame({ candidates: [{ content: { parts: [part] } }] })),
  };

  it("stays in the transcript and in the next request of every API, and none of its calls runs", async () => {
    let next;
    const w = await worldWithProviders({ script: () => next });
    const client = await w.client();
    let sessionId;
    for (const [model, frames] of Object.entries(beginnings)) {
      client.events.length = 0;
      sessionId = await client.open({ model });
      next = streamed((response) => response.write(frames.join("")));
      await client.prompt(sessionId, "design it");
      await client.nth("assistant.message.delta");
      await client.request("turn/interrupt", { sessionId });
      expect(await client.nth("turn.completed")).to.include({ status: "cancelled", answer: "" });
      next = say("built");
      await client.prompt(sessionId, "build the first");
      expect((await client.nth("turn.completed", 2)).answer, w.model.refusals[0]).to.equal("built");

      const requests = w.steps().slice(-2);
      expect(requests.map(({ model: id }) => model.endsWith(id))).to.deep.equal([true, true]);
      const [before, after] = requests.map(
        ({ body }) => body.messages ?? body.input ?? body.contents,
      );
      expect(after.slice(0, before.length), model).to.deep.equal(before);
      const [kept, ...rest] = after.slice(before.length).map((item) => JSON.stringify(item));
      expect(kept).to.include(text).and.not.to.include("bash");
      expect(rest.join()).to.match(/was cut off.*build the first/);
    }
    expect(w.has("ran")).to.equal(false);
    for (const command of ["show", "export"])
      expect(await w.ok(["sessions", command, sessionId])).to.match(
        /Second,\s+\[The reply was cut/,
      );
  });
});

describe("a reply without end", () => {
  const endless = (frame) =>
    streamed((response) => {
      const timer = setInterval(() => response.write(frame.repeat(50)), 1);
      response.on("close", () => clearInterval(timer));
    });
  const words = "I will stop here, for the work is complete. ";

  it("is cut and asked for again, is paid for, and at last fails the turn", async () => {
    const call = { index: 0, id: "c", function: { name: "bash", arguments: words } };
    const loops = [{ content: words }, { reasoning_content: words }, { tool_calls: [call] }];
    const [text, reasoning, args] = loops.map((delta) => endless(chatFrame(delta)));
    const { ask } = await modelClient(inOrder(text, say("well"), reasoning, args, text));
    const spent = [];
    const onUsage = (_model, { outputTokens }) => spent.push(outputTokens);
    expect(await ask("chat/m", { onUsage })).to.include({ streamed: "well" });
    spent.length = 0;
    const error = await rejection(ask("chat/m", { onUsage }));
    expect(error.message).to.match(/^chat\/m kept repeating itself.*another model/);
    expect(spent.map((tokens) => tokens > 4000)).to.deep.equal([true, true, true]);
  });
});
