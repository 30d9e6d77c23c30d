// Random histories, through the real daemon and the strict fake of each API.
import { expect } from "chai";
import fc from "fast-check";
import { runCleanups } from "./support/cleanup.ts";
import { bash, call, gate, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";
import { runsOf } from "./support/property-runs.ts";

const MODELS = ["deepseek-flash", "a/claude-sonnet-5-6", "r/gpt-5.6-terra", "g/gemini-3-pro"];
const config = (url) =>
  Object.entries({ a: "anthropic", r: "responses", g: "gemini" })
    .map(([name, api]) => `providers.${name} = { api = "${api}", base_url = "${url}" }`)
    .concat("auto_memory = false")
    .join("\n");

const read = { name: "read_file", args: { path: "README.md" } };
const replies = {
  read: { reasoning: "Looking.", calls: [read] },
  "three calls": {
    reasoning: "All.",
    text: "At once.",
    calls: [read, { name: "no such", args: {} }, read],
  },
  "no reasoning": { calls: [read] },
  command: bash("printf 'a\\xff\\0b'"),
  write: call("write_file", { path: "out.txt", content: "😀" }),
  overflow: { status: 400, message: "prompt is too long" },
};
const endings = { answer: { reasoning: "So.", text: "Done." }, empty: { reasoning: "Hm." } };

const episode = fc.record({
  before: fc.constantFrom("nothing", "model", "model", "mode", "compact", "reboot", "rewind"),
  steps: fc.array(fc.constantFrom(...Object.keys(replies)), { maxLength: 3 }),
  during: fc.constantFrom(
    "nothing",
    "steer",
    "mode",
    "model",
    "crash",
    "interrupt",
    "interrupt call",
  ),
  ending: fc.constantFrom(...Object.keys(endings)),
  choice: fc.nat(11),
});

const isSummary = ({ said }) => said.at(-1).includes("replaced by a summary");
const itemsOf = ({ body }) => body.messages ?? body.input ?? body.contents;
const restOf = ({ body, url }) => ({ url, ...body, messages: 0, input: 0, contents: 0 });
const isReset = ({ type, payload }) =>
  ["context.compacted", "conversation.rewound"].includes(type) || payload.settings?.model;

/** One session, and the means to put it through an episode. */
class History {
  queue = [];

  async start(model) {
    this.w = await createWorld({ config, script: (request) => this.answer(request) });
    this.client = await this.w.client();
    this.sessionId = await this.client.open({ mode: "full-auto", model });
  }

  answer(request) {
    if (isSummary(request)) return { reasoning: "Briefly.", text: "A summary." };
    const next = this.queue.shift() ?? say("Done again.");
    return typeof next === "function" ? next(request) : next;
  }

  request = (method, params) =>
    this.client.request(method, { sessionId: this.sessionId, ...params });
  state = async () => (await this.request("session/attach")).snapshot.state;
  idle = () => until(async () => !(await this.state()).turn, "the turn's end");

  async change(what, choice) {
    const { w } = this;
    if (what === "model") await this.request("session/update", { model: MODELS[choice % 4] });
    if (what === "mode")
      await this.request("session/update", { mode: ["plan", "full-auto"][choice % 2] });
    if (what === "steer")
      await this.request("turn/steer", { input: [{ type: "text", text: "Also this" }] });
    if (what === "interrupt") await this.request("turn/interrupt");
    if (what === "compact")
      await this.request("session/compact").then(this.idle, ({ message }) =>
        expect(message).to.include("nothing to compact"),
      );
    if (what === "rewind") {
      const { events } = await this.request("session/history");
      const ids = events.flatMap(({ payload }) => payload.messageId ?? []);
      await this.request("session/resume", { env: w.env, resumeAt: ids[choice % ids.length] });
    }
    if (what === "reboot") {
      w.reboot();
      this.client = await w.client();
      await this.request("session/resume", { env: w.env });
    }
    if (what === "crash") {
      const resent = gate();
      this.queue.unshift((request) => (resent.open(request), endings.answer));
      const sent = w.steps().at(-1);
      this.client.close();
      await w.killDaemon();
      expect((await resent).text, "the request, rebuilt from the journal").to.equal(sent.text);
      this.client = await w.client();
    }
  }

  async play({ before, steps, during, ending, choice }) {
    await this.change(before, choice);
    const [reached, released] = [gate(), gate()];
    const held = () => (reached.open(true), released.then(() => endings[ending]));
    const stuck = { calls: [...bash("sleep 300", { yield_time_ms: 60_000 }).calls, read] };
    const endsInCall = during === "interrupt call" && (await this.state()).settings.mode !== "plan";
    // Two overflows running would end the turn early, as would one with nothing to compact.
    const script = steps.flatMap((name) => (name === "overflow" ? ["read", name] : name));
    this.queue = [...script.map((name) => replies[name]), endsInCall ? stuck : held];
    await this.client.prompt(this.sessionId, `Prompt ${choice}`);

    if (endsInCall) {
      const isSleeping = async () =>
        (await this.request("session/history", { limit: 2 })).events.some(
          ({ payload }) => payload.target === "sleep 300",
        );
      await until(isSleeping, "the command");
    } else {
      await until(() => this.queue.length === 0 || this.w.model.refusals[0], "the last request");
      expect(this.w.model.refusals).to.deep.equal([]);
      await reached;
    }
    await this.change(endsInCall ? "interrupt" : during, choice + 1);
    released.open();
    await this.idle();
  }

  /** For each request in the journal: whether a reset came since the one before. */
  async resets() {
    const reader = await this.w.client();
    const { seq } = await reader.request("session/attach", {
      sessionId: this.sessionId,
      afterSeq: 0,
    });
    await until(() => reader.events.at(-1)?.seq >= seq, "the whole journal");
    let wasReset = true;
    return reader.events.flatMap((event) => {
      wasReset ||= Boolean(isReset(event));
      if (event.type === "provider.retry") return [false];
      if (event.type !== "model.request.started") return [];
      const answer = wasReset;
      wasReset = false;
      return [answer];
    });
  }
}

describe("any history", () => {
  it("makes only valid requests, each an extension of the last except at a logged reset", async function () {
    const numRuns = runsOf(3);
    this.timeout(numRuns * 60_000);
    const episodes = fc.array(episode, { minLength: 8, maxLength: 12 });
    const property = fc.asyncProperty(fc.constantFrom(...MODELS), episodes, async (model, all) => {
      const history = new History();
      await history.start(model);
      for (const each of all) await history.play(each);

      expect(history.w.model.refusals).to.deep.equal([]);
      const requests = history.w.steps().filter((request) => !isSummary(request));
      const resets = await history.resets();
      expect(resets).to.have.length(requests.length);
      for (const [index, request] of requests.entries()) {
        if (resets[index]) continue;
        const earlier = requests[index - 1];
        expect(restOf(request)).to.deep.equal(restOf(earlier));
        expect(itemsOf(request).slice(0, itemsOf(earlier).length)).to.deep.equal(itemsOf(earlier));
      }
      await runCleanups();
    });
    await fc.assert(property, { seed: 6, numRuns, endOnFailure: true });
  });
});
