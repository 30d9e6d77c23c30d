import { expect } from "chai";
import { rowsOf, tallyOf } from "./rows.ts";

const call = (name, target = "a", status = "completed") => ({
  kind: "call",
  request: { name, target },
  result: { status },
  revision: 0,
});
const thought = () => ({ kind: "reasoning", revision: 0 });
const shape = (items) => rowsOf(items).map((row) => row.items?.length ?? row.kind);

describe("the transcript's rows", () => {
  it("fold reads and searches with the reasoning between them, and nothing else", () => {
    const run = [call("read_file"), thought(), call("grep"), call("read_file"), call("glob")];
    const others = [thought(), call("bash"), call("grep"), call("read_file", "b", "failed")];
    const items = [thought(), ...run, ...others];
    expect(shape(items)).to.deep.equal(["reasoning", 5, "reasoning", "call", "call", "call"]);
    expect(tallyOf(rowsOf(items)[1])).to.deep.equal({ reads: 1, searches: 2 });
  });

  it("keep a run's identity as it grows, and say that it has changed", () => {
    const items = [call("grep"), call("glob")];
    const [run] = rowsOf(items);
    const { revision } = run;
    expect(rowsOf([...items, call("grep")])[0]).to.equal(run);
    expect(run.revision).to.be.above(revision);
  });
});
