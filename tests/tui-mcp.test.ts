import { expect } from "chai";
import { everything, serveGuarded, serversToml, warmUp } from "./support/mcp.ts";
import { startTui } from "./support/screen.ts";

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
