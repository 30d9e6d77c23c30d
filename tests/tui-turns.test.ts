import { expect } from "chai";
import { startTui } from "./support/screen.ts";
import { inOrder, say } from "./support/script.ts";

describe("the terminal UI during a turn", () => {
  it("sends a prompt and shows the reply", async () => {
    const { w, tui } = await startTui({ script: inOrder(say("Hello there")) });
    tui.send("hi");
    await tui.shows("› hi", "● Hello there");
    expect(w.steps()[0].said.at(-1)).to.equal("hi");
  });
});
