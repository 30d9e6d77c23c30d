import { expect } from "chai";
import { call, inOrder } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

describe("code_outline", () => {
  it("outlines a file as it was saved, pages a long one, and names what it cannot outline", async () => {
    const source = "class A:\r\n  def go(self):\r\n    pass\r\n";
    const many = Array.from({ length: 2000 }, (_, index) => `function number${index + 1}() {}`);
    const outline = (path, offset?) => call("code_outline", { path, offset });
    const world = await createWorld({
      files: { "a.py": Buffer.from(`\uFEFF${source}`, "utf16le"), "many.js": many.join("\n") },
      script: inOrder(
        outline("a.py"),
        outline("many.js"),
        outline("many.js", 2000),
        outline("README.md"),
        outline("b.py"),
      ),
    });
    await world.ok(["exec", "--plan", "go"]);
    const [small, first, last, prose, missing] = world.results();
    expect(small).to.equal("1-3 class A\n  2-3 def go(self)");
    const next = Number(/offset=(\d+)/.exec(first)[1]);
    expect(first)
      .to.include(`number${next - 1}()`)
      .and.not.include(`number${next}()`);
    expect(last).to.equal("2000-2000 function number2000()");
    expect(prose).to.include("no language that has an outline");
    expect(missing).to.include("does not exist");
  });
});
