import { expect } from "chai";
import { createParser } from "eventsource-parser";
import fc from "fast-check";
import { Draft } from "../draft.ts";
import { ChatReader } from "./chat-reader.ts";

/** What the reader makes of a stream that arrives in these pieces, and how many events it parsed. */
function read(pieces, { condenses }) {
  const draft = new Draft(false);
  const reader = new ChatReader(draft, false);
  let parsed = 0;
  const parser = createParser({
    onEvent({ data }) {
      parsed++;
      reader.read(JSON.parse(data), data);
    },
  });
  for (const piece of pieces) parser.feed(condenses ? reader.condense(piece) : piece);
  reader.end(true);
  const { text, reasoning, calls, finish, counts, state, error } = draft;
  return { draft: { text, reasoning, calls, finish, counts, state, error }, parsed };
}

const chunk = (delta, around = {}) => JSON.stringify({ ...around, choices: [{ delta }] });
const streamOf = (events) => events.map((data) => `data: ${data}\n\n`).join("");

describe("a mould of an event", () => {
  it("joins a run of reasoning, and a run of text, into one event each", () => {
    const thought = (text) => chunk({ content: null, reasoning_content: text });
    const said = (text) => chunk({ role: "assistant", content: text, reasoning_content: null });
    const pieces = [
      [thought("a")],
      ["b", "c", '"d"\n', "$&"].map(thought),
      [said("e")],
      ["f", "\\", "é", "\ud83d", "\ude00"].map(said),
    ].map(streamOf);
    const { draft, parsed } = read(pieces, { condenses: true });
    expect([draft.reasoning, draft.text]).to.deep.equal(['abc"d"\n$&', "ef\\é😀"]);
    // A piece's first event is left alone, since what came before it is not in sight.
    expect(parsed).to.equal(6);
  });

  it("never changes what a stream says, wherever it is cut", () => {
    const text = fc.oneof(
      fc.constantFrom("a", "b", "", '","content":"', "`", "<|DS", "ML|", "\\", "\n\ndata: "),
      fc.json({ maxDepth: 1 }),
    );
    const shape = fc.constantFrom(
      (content) => chunk({ content }),
      (reasoning_content) => chunk({ reasoning_content }),
      (content) => chunk({ content, reasoning_content: "both" }),
      (content) => chunk({ content, refusal: "no" }),
      (content) => chunk({ content, tool_calls: [{ function: { name: "f", arguments: "1" } }] }),
      // The same key outside the delta, and twice within it.
      (decoy) => chunk({ content: "same" }, { content: decoy }),
      (content) => chunk({ content }).replace(/}}]}$/, ',"content":"last"$&'),
    );
    const run = fc
      .tuple(shape, fc.array(text, { maxLength: 8 }))
      .map(([eventOf, texts]) => streamOf(texts.map(eventOf)));
    let eventsSpared = 0;
    fc.assert(
      fc.property(fc.array(run), fc.array(fc.nat(), { maxLength: 6 }), (runs, places) => {
        const stream = runs.join("");
        const cuts = places.map((place) => place % (stream.length + 1)).sort((a, b) => a - b);
        const pieces = [0, ...cuts].map((start, index) => stream.slice(start, cuts[index]));
        const [short, long] = [true, false].map((condenses) => read(pieces, { condenses }));
        expect(short.draft).to.deep.equal(long.draft);
        eventsSpared += long.parsed - short.parsed;
      }),
      { seed: 11, numRuns: 1000 },
    );
    expect(eventsSpared).to.be.above(100);
  });
});
