import { expect } from "chai";
import { newLink, openPage } from "./support/page.ts";
import { createWorld } from "./support/world.ts";

describe("the app's page", () => {
  it("comes back after a crash", async () => {
    const w = await createWorld();
    const page = await openPage(await newLink(w));
    await page.request("session/create", { cwd: w.cwd });
    await w.killDaemon();
    await page.reaches("connected", 2);
    expect((await page.request("session/list", {})).sessions).to.have.length(1);
  });
});
