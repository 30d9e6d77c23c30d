import { expect } from "chai";
import { atOnce } from "../../base/steps.ts";
import fc from "fast-check";
import { wires } from "./index.ts";

const user = (text) => ({ role: "user", text });
const reply = (...ids) => ({
  role: "assistant",
  model: "p/m",
  text: "thought",
  reasoning: "",
  toolCalls: ids.map((id) => ({ id, functionName: "read", arguments: "{}" })),
});
const result = (callId, images) => ({ role: "tool", callId, name: "read", text: callId, images });

function bodyFor(api, messages, more = {}) {
  const target = { name: "p/m", id: "m", provider: { api, name: "p" } };
  const request = { target, system: "s", tools: [], effort: "low", replayFrom: -1, messages };
  return String(atOnce(wires[api].prepare({ ...request, readImage: () => "AAAA", ...more }).body));
}

for (const api of Object.keys(wires)) {
  describe(`the kept body of a ${api} request`, () => {
    it("is what a fresh one would be, however the conversation grows, shrinks or is retried", () => {
      const step = fc.constantFrom(
        (messages) => [...messages, user("more")],
        (messages) => [...messages, reply()],
        (messages) => [...messages, reply("a", "b"), result("b", ["b.png"]), result("a")],
        (messages) =>
          messages.slice(
            0,
            Math.max(
              1,
              messages.findLastIndex(({ role }) => role === "assistant"),
            ),
          ),
        (messages) => messages.map((old, at) => (at > 0 ? { ...old, text: "set aside" } : old)),
        (messages) => messages,
      );
      const change = fc.constantFrom({}, {}, {}, { system: "t" }, { readImage: undefined });
      fc.assert(
        fc.property(fc.array(fc.tuple(step, change)), (steps) => {
          let messages = [user("first")];
          for (const [next, more] of steps) {
            messages = next(messages);
            const fresh = bodyFor(api, structuredClone(messages), more);
            expect(bodyFor(api, messages, more)).to.equal(fresh);
          }
        }),
        { seed: 11 },
      );
    });

    it("loses no result when an image could not be read for the request before", () => {
      const messages = [user("first"), reply("a", "b"), result("a"), result("b", ["b.png"])];
      const readImage = () => expect.fail("EMFILE");
      expect(() => bodyFor(api, messages, { readImage })).to.throw("EMFILE");
      expect(bodyFor(api, messages)).to.equal(bodyFor(api, structuredClone(messages)));
    });
  });
}
