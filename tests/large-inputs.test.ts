import { expect } from "chai";
import { bash, call, inOrder, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");

/** About 64 KB of words, which no other `n` shares. */
const prose = (n) => lines(10_000, (word) => (n * 10_000 + word + 2e6).toString(36));
const pieces = (count, piece = prose) => Array.from({ length: count }, (_, n) => piece(n));

describe("a reply past the size limit", () => {
  const oversized = {
    text: { text: pieces(80) },
    "escaped text": {
      text: pieces(16, (n) => prose(n).replaceAll("\n", "\u0001\u0002\u0003\u0004")),
    },
    arguments: call("write_file", { path: "large", content: pieces(80).join("") }),
  };

  it("fails its run with the cause, is not asked for again, and leaves the session usable", async () => {
    const w = await createWorld({ script: inOrder(say("first"), ...Object.values(oversized)) });
    await w.ok(["exec", "go"]);
    for (const kind of Object.keys(oversized)) {
      const { code, err } = await w.run(["exec", "--continue", kind]);
      expect(code, kind).to.equal(1);
      expect(err.slice(-400), kind).to.contain("more than 4 MiB").and.contain("shorter");
    }
    expect(await w.ok(["exec", "--continue", "briefly"])).to.equal("done\n");
    expect(w.steps()).to.have.length(5);
    expect(w.has("large")).to.equal(false);
  });
});

describe("an answer that is joined from several replies near the limit", () => {
  it("reaches its run whole, and a client that attaches later", async () => {
    const parts = pieces(5, (part) => pieces(55, (n) => prose(55 * part + n)));
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const replies = parts.map((text, n) => ({ text, usage, finish: n < 4 ? "length" : "stop" }));
    const w = await createWorld({ script: inOrder(...replies), config: "auto_memory = false" });
    const whole = parts.flat().join("");
    expect((await w.ok(["exec", "go"])).trim() === whole.trim()).to.equal(true);
    const client = await w.client();
    const { id: sessionId } = await client.request("session/find", {});
    const { snapshot } = await client.request("session/attach", { sessionId });
    expect(snapshot.state.lastTurn.answer === whole).to.equal(true);
  });
});

describe("input that is large enough for a thread of its own", () => {
  it("is judged, checked and compared as small input is", async () => {
    const filler = lines(1000, (n) => `: ${n}`);
    const source = lines(1500, (n) => `value_${n} = compute(${n})`);
    const w = await createWorld({
      files: { "large.py": source, "kept.txt": "kept\n" },
      config: '[[permissions.rules]]\ntool = "bash"\npattern = "touch *"\ndecision = "deny"\n',
      script: inOrder(
        bash(`${filler}echo ran-$((6*7))`),
        bash(`${filler}touch made`),
        call("edit", { path: "large.py", old_text: "compute(700)", new_text: "compute(700" }),
      ),
    });
    const { of } = await w.exec(["go"]);
    const [ran, denied, edited] = of("tool.call.completed");
    expect(ran.output).to.contain("ran-42");
    expect([denied.status, w.has("made")]).to.deep.equal(["denied", false]);
    expect(edited.output).to.contain("syntax error at line 701");
    expect(edited.diff).to.contain("+value_700 = compute(700\n");
  });
});
