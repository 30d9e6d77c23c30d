import { expect } from "chai";
import fc from "fast-check";
import { ChatReader } from "./chat-reader.ts";
import { Draft } from "./wire.ts";

/** What the reader makes of the events, and how many of them it did not have to parse. */
function read(events, { takesShortCut }) {
  const draft = new Draft();
  const reader = new ChatReader(draft, false);
  let repeats = 0;
  for (const data of events) {
    if (takesShortCut && reader.readRepeat(data)) repeats++;
    else reader.read(JSON.parse(data), data);
  }
  reader.end(true);
  return { draft, repeats };
}

const chunk = (delta, around = {}) => JSON.stringify({ ...around, choices: [{ delta }] });

describe("a mould of an event", () => {
  it("spares the parsing of all but the first event of reasoning and of text", () => {
    const events = [
      ...["a", "b", '"c"\n'].map((text) => chunk({ content: null, reasoning_content: text })),
      ...["d", "\\", "é"].map((text) => chunk({ content: text, reasoning_content: null })),
    ];
    const { draft, repeats } = read(events, { takesShortCut: true });
    expect([draft.reasoning, draft.text, repeats]).to.deep.equal(['ab"c"\n', "d\\é", 4]);
  });

  it("never changes what a stream says", () => {
    const text = fc.oneof(fc.constantFrom("a", "b", "", '","content":"'), fc.json({ maxDepth: 1 }));
    const event = fc.oneof(
      text.map((content) => chunk({ content })),
      text.map((reasoning_content) => chunk({ reasoning_content })),
      fc.tuple(text, text).map(([content, refusal]) => chunk({ content, refusal })),
      // The same key outside the delta, and twice within it.
      fc.tuple(text, text).map(([content, decoy]) => chunk({ content }, { content: decoy })),
      text.map((content) => chunk({ content }).replace(/}}]}$/, ',"content":"last"$&')),
      text.map((content) => chunk({ content, tool_calls: [{ function: { name: "f" } }] })),
    );
    fc.assert(
      fc.property(fc.array(event, { maxLength: 30, size: "max" }), (events) => {
        const [short, long] = [true, false].map((takesShortCut) => read(events, { takesShortCut }));
        expect(short.draft).to.deep.equal(long.draft);
      }),
      { seed: 11, numRuns: 500 },
    );
  });
});
