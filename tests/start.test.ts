// What a client with no disk needs to begin: folders to choose from, and no sessions left behind.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { rejection, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

describe("starting from a page", () => {
  it("browses folders from the home or by a full path, and names what is wrong with one", async () => {
    const world = await createWorld();
    const code = join(world.home, "code");
    for (const file of ["v10/a", "v9/.git/HEAD", "Ünï code/a", "notes.txt"])
      world.write(join(code, file), "");
    symlinkSync(world.cwd, join(code, "linked"));
    symlinkSync("nowhere", join(code, "broken"));
    symlinkSync("notes.txt", join(code, "file-link"));
    const client = await world.client();
    const browse = (path) => client.request("folder/browse", { path });

    for (const path of ["~/code/", "code", code])
      expect(await browse(path)).to.deep.equal({
        path: code,
        parent: world.home,
        truncated: false,
        folders: [
          { name: "linked", isRepository: true },
          { name: "Ünï code", isRepository: false },
          { name: "v9", isRepository: true },
          { name: "v10", isRepository: false },
        ],
      });
    expect((await browse("~/code/linked")).path).to.equal(world.cwd);
    expect(await browse("/")).not.to.have.property("parent");
    for (const [path, cause] of [
      ["~/nonesuch", "does not exist"],
      ["~/a\0b", "does not exist"],
      ["~/code/notes.txt", "is not a folder"],
    ])
      expect((await rejection(browse(path))).message).to.include(cause);
  });

  it("deletes a session that was left unused, also across a crash, and no other", async function () {
    this.timeout(90_000);
    const world = await createWorld();
    const client = await world.client();
    const mark = (sessionId) => client.request("session/deleteIfUnused", { sessionId });
    const ids = {};
    for (const name of ["usedBefore", "usedAfter", "named", "unmarked", "watched", "left"])
      ids[name] = await client.open();
    await client.prompt(ids.usedBefore, "hello");
    for (const name of ["usedBefore", "usedAfter", "named", "watched", "left"])
      await mark(ids[name]);
    await client.prompt(ids.usedAfter, "hello");
    await client.request("session/update", { sessionId: ids.named, title: "For later" });
    await client.request("session/update", { sessionId: ids.left, mode: "plan" });
    await client.nth("turn.completed", 2);
    client.close();
    await world.killDaemon();

    const next = await world.client();
    await next.persist("session/attach", { sessionId: ids.watched });
    const listed = async () =>
      (await next.persist("session/list", {})).sessions.map(({ id }) => id);
    await until(async () => !(await listed()).includes(ids.left), "the unused session to go");
    expect(await listed()).to.have.members(Object.values(ids).filter((id) => id !== ids.left));
  });
});
