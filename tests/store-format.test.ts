import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { openDatabase } from "../daemon/src/store/store.ts";
import { frozenHome, thaw } from "./store-formats/thaw.ts";
import { byRole, child, continuationIn, delegate, requestsOf } from "./support/agents.ts";
import { createWorld } from "./support/world.ts";

const versions = readdirSync(new URL("store-formats", import.meta.url))
  .filter((name) => name.endsWith(".jsonl"))
  .map((name) => Number.parseInt(name));

describe("the store's format", () => {
  it("has a frozen home for the version that is written today", async () => {
    const w = await createWorld();
    await w.ok(["daemon", "start"]);
    await w.ok(["daemon", "stop"]);
    const database = openDatabase(join(w.orcaHome, "store/orca.mdb"), true);
    const version = database.get(["meta", "format"]);
    await database.close();
    expect(existsSync(frozenHome(version)), "Run `npm run store:freeze`").to.equal(true);
  });

  for (const version of versions) {
    describe(`a home of version ${version}`, () => {
      async function oldWorld(roles = {}) {
        const w = await createWorld({ script: byRole(roles) });
        w.write("README.md", "edited\n");
        w.write("made.txt", "boiled\n");
        await thaw(w, version);
        const { id } = (await w.json(["sessions", "list"])).find(({ title }) => title === "Kettle");
        return { w, id };
      }

      it("shows, finds and continues its session", async () => {
        const { w, id } = await oldWorld();
        expect(await w.ok(["sessions", "show", id])).to.include("The kettle is mended.");
        expect(await w.ok(["search", "mended"])).to.include(id);

        await w.ok(["exec", "--resume", id, "ROLE-later"]);
        const [{ text, results }] = requestsOf(w, "later");
        expect(text).to.include("ROLE-root").and.include("The kettle is mended.");
        expect(results).to.have.length(4);
        expect(results[2]).to.equal("boiled");
      });

      it("continues its subagent", async () => {
        const resume = (request) =>
          delegate(child("again", { resume_from: continuationIn(request) }));
        const { w, id } = await oldWorld({ later: [resume] });
        await w.ok(["exec", "--resume", id, "ROLE-later"]);
        expect(requestsOf(w, "again")[0].text).to.include("The water has boiled.");
      });

      it("undoes and redoes its changes", async () => {
        const { w, id } = await oldWorld();
        await w.ok(["undo", id]);
        expect([w.read("README.md"), w.has("made.txt")]).to.deep.equal(["sample\n", false]);
        await w.ok(["redo", id]);
        expect([w.read("README.md"), w.read("made.txt")]).to.deep.equal(["edited\n", "boiled\n"]);
      });

      it("keeps its memories, automations, inbox and workflow runs", async () => {
        const { w } = await oldWorld();
        expect(await w.ok(["memory", "list"]))
          .to.include("without milk")
          .and.include("two litres");
        expect(await w.ok(["automation", "list"])).to.include("yearly");
        expect(await w.ok(["inbox"])).to.include("descale done");
        expect(await w.ok(["workflow", "list"])).to.match(/flow\.js/);
      });
    });
  }
});
