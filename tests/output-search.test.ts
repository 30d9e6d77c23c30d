import { expect } from "chai";
import { onLastTask } from "./support/commands.ts";
import { bash, call, inOrder, say } from "./support/script.ts";
import { KEY, createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const search = (pattern, more) => onLastTask("task_read_output", { pattern, ...more });
const rowsOf = (result) => result.split("\n").filter((line) => /^(\d+[:-]|--$)/.test(line));

async function resultsOf(replies, files) {
  const w = await createWorld({ script: inOrder(...replies), files });
  await w.ok(["exec", "--yolo", "go"]);
  return w.results();
}

describe("a search of a task's output", () => {
  it("is offered by the cut, and gives numbered lines with their context", async () => {
    const [cut, found, coloured, literal, none, long, slow] = await resultsOf([
      bash(
        "seq 50000; printf '\\033[31mFAIL\\033[0m f(\\r\\n'; head -c 200000 /dev/zero | tr '\\0' a; printf 'needle\\n'; seq 9000; printf last",
      ),
      search("^(2000[02]|30000|last)$", { context: 1 }),
      search("(?i)^fail f.$"),
      search("f("),
      search("absent"),
      search("needle"),
      search("^(a+)+$"),
    ]);
    expect(cut).to.match(/left out.*task_read_output with task_id: task_\w+ and a pattern/);
    expect(rowsOf(found).join(" ")).to.equal(
      "19999-19999 20000:20000 20001-20001 20002:20002 20003-20003 -- " +
        "29999-29999 30000:30000 30001-30001 -- 59002-9000 59003:last",
    );
    for (const result of [coloured, literal])
      expect(rowsOf(result)).to.deep.equal(["50001:FAIL f("]);
    expect(none).to.include("No match in 59003 lines");
    expect(rowsOf(long).join()).to.match(/^50002:…a{100}needle$/);
    expect(slow).to.include("too slow");
  });

  it("is paged with nothing lost or repeated", async () => {
    const next = (request) => {
      const cursor = /cursor: (\d+)/.exec(request.results.at(-1))?.[1];
      return cursor ? search("0$", { cursor: Number(cursor) })(request) : say("done");
    };
    const [, ...pages] = await resultsOf([bash("seq 60000"), search("0$"), ...Array(5).fill(next)]);
    expect(pages).to.have.length(3);
    expect(pages.flatMap(rowsOf)).to.deep.equal(
      Array.from({ length: 6000 }, (_, index) => `${index + 1}0:${index + 1}0`),
    );
  });

  it("says where output was not kept", async () => {
    const [, found] = await resultsOf([
      bash(`echo FIRST; yes ${"y".repeat(200)} | head -n 100000; echo LAST`),
      search("FIRST|LAST"),
    ]);
    expect(found).to.match(/^1:FIRST\n\d+:LAST\n\[Output before line \d+ was not kept/);
  });

  it("sees secrets only as their mask", async () => {
    const [, masked, ...probes] = await resultsOf(
      [
        bash("seq 20000; cat .env key; seq 20000"),
        search("TOKEN|key"),
        search("TOKEN=Zq"),
        search(KEY.slice(0, 10)),
        search("TOKEN=.{18}$"),
      ],
      { ".env": "API_TOKEN=Zq81mXw4Lp09vTk3Rb\n", key: `key ${KEY}\n` },
    );
    expect(masked).to.match(/^20001:API_TOKEN=\[orca.masked]\n20002:key \[orca.masked]\n/);
    for (const probe of probes) expect(probe).to.match(/^No match/);
  });

  it("serves a subagent's report too", async () => {
    const parent = inOrder(
      call("subagent", { description: "look", prompt: "look", background: true }),
      onLastTask("task_wait"),
      search("^two"),
    );
    const w = await createWorld({
      script: (request) =>
        request.text.includes("You are a subagent") ? say("one\ntwo\nthree") : parent(request),
    });
    await w.ok(["exec", "go"]);
    expect(rowsOf(w.results()[2])).to.deep.equal(["2:two"]);
  });
});
