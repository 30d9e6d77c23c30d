import { expect } from "chai";
import { nextState, noUsage } from "./state.ts";
import { agentTreeOf } from "./tasks.ts";

describe("work on show", () => {
  it("puts each subagent under the one that started it", () => {
    const listed = [1, 2, 3, 2, 1, 2].map((depth, revision) => ({ depth, revision }));
    const shape = (nodes) =>
      nodes.map(({ revision, children }) => `${revision}(${shape(children)})`).join("");
    expect(shape(agentTreeOf(listed))).to.equal("0(1(2())3())4(5())");
  });

  it("counts an active goal's tokens as they are spent", () => {
    const payload = { ...noUsage, spent: { usage: { ...noUsage, totalTokens: 30 } } };
    const usedBy = (status) =>
      nextState(
        { usage: noUsage, goal: { status, tokensUsed: 100 } },
        { type: "usage.updated", payload },
      ).goal.tokensUsed;
    expect(["active", "complete"].map(usedBy)).to.deep.equal([130, 100]);
  });
});
