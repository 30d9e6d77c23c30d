import { expect } from "chai";
import { everything, odd, serveGuarded, serversToml, warmUp } from "./support/mcp.ts";
import { call, inOrder } from "./support/script.ts";
import { startTui } from "./support/screen.ts";
import { shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("the terminal UI's MCP support", () => {
  it("shows how each server stands, with its tools or the cause of its failure", async () => {
    const { tui } = await startTui({
      config: serversToml(everything, { name: "gone", command: "no-such-program" }),
    });
    tui.send("/mcp");
    await tui.shows(/all +connected/, /gone +failed/);
    tui.press("enter");
    await tui.shows("mcp__all__echo");
    tui.press("escape");
    await tui.hides("mcp__all__echo");
    tui.press("down");
    await tui.shows(/Problem .*no-such-program/);
  });

  it("logs in from the panel, and connects", async () => {
    const { url } = await serveGuarded();
    const { tui } = await startTui({ config: serversToml({ name: "far", url }) });
    tui.send("/mcp");
    await tui.shows(/far +needs a login/);
    tui.press("ctrl+l");
    await tui.shows("Log in to far");
    await fetch(tui.clipboard);
    await tui.shows(/far +connected/, "logged in");
  });

  it("saves an approval for a whole server, and fills in the server's form", async () => {
    const config = `mode = "suggest"\n${serversToml(odd)}`;
    const { w, tui } = await startTui({ config, script: inOrder(call("mcp__odd__ask", {})) });
    tui.send("go");
    await tui.answer("5. Always allow every tool of this server", "5");
    await tui.answer("Who are you?");
    tui.send("41");
    await tui.answer("Red", "enter");
    await tui.answer("Skip", "enter");
    await tui.shows("done");
    expect(JSON.parse(w.results()[0]).content).to.deep.equal({ age: 41, colour: "#f00" });
    expect((await w.json(["rules", "list"]))[0].tool).to.equal("mcp__odd");
  });

  it("completes resources after @, and runs a prompt as a slash command", async () => {
    const { w, tui } = await startTui({ config: serversToml(everything) });
    await warmUp(w, "all");
    tui.send("/mcp__all__args-prompt Oslo");
    await tui.until(() => w.steps().length > 0, "the request");
    expect(JSON.stringify(w.steps()[0].body)).to.include("weather in Oslo");
    tui.type("@architec");
    await tui.shows("all:demo://resource/static/document/architecture");
  });
});
