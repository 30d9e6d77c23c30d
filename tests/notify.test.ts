import { expect } from "chai";
import { call, inOrder, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const config = `notify_command = 'cat >> ../told; echo "$ORCA_MESSAGE" > ../message'`;
const told = (w, count) =>
  until(() => {
    const lines = w.has("../told") ? w.read("../told").split("\n").slice(0, -1) : [];
    return lines.length >= count && lines.map((line) => JSON.parse(line));
  }, `${count} notification(s)`);

describe("notify_command", () => {
  it("runs when a session needs an approval and when it finishes, with the text as data", async () => {
    const write = call("write_file", { path: "a", content: "" });
    const w = await createWorld({ config, script: inOrder(write, say("$(touch ran)")) });
    const id = (await w.ok(["exec", "--detach", "--mode", "suggest", "go"])).trim();
    const [asked] = await told(w, 1);
    expect(asked).to.include({ event: "approval", session_id: id });
    await w.ok(["approve", asked.id]);
    expect((await told(w, 2))[1]).to.include({ event: "finished", status: "success" });
    await until(() => w.has("../message") && w.read("../message") === "$(touch ran)\n", "the text");
    expect(w.has("ran")).to.equal(false);
  });

  it("says nothing of a subagent, or of an approval that nobody could give", async () => {
    const parent = inOrder(
      call("subagent", { description: "look", prompt: "look" }),
      call("write_file", { path: "../outside", content: "" }),
    );
    const script = (request) =>
      request.text.includes("You are a subagent") ? say("seen") : parent(request);
    const w = await createWorld({ config, script });
    expect((await w.run(["exec", "go"])).code).to.equal(3);
    expect((await told(w, 1)).map(({ status }) => status)).to.deep.equal(["approval_required"]);
  });

  it("warns in the session when it fails", async () => {
    const w = await createWorld({ config: 'notify_command = "echo no display >&2; false"' });
    const client = await w.client();
    await client.prompt(await client.open(), "hi");
    expect((await client.nth("warning")).message).to.equal("notify_command failed: no display");
  });
});
