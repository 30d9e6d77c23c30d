import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import { ListingThread } from "./listers.ts";
import { listingOf } from "./listing.ts";

describe("a listing made off the main thread", () => {
  let scratch, folders;

  before(function () {
    if (process.platform !== "linux") this.skip();
    scratch = fs.mkdtempSync(join(tmpdir(), "orca-listers-"));
    const script = String.raw`
      mkdir empty kinds wide odd 'é 名' kinds/folder; cd kinds
      touch B a .hidden ...  'new
      line' 😀 ～ ${"n".repeat(255)} '../é 名/f'
      chmod 4751 a; ln a second; ln -s nowhere link; mkfifo pipe
      truncate -s 5G sparse; touch -d '1960-01-01 00:00:00.25' old; touch -d 2200-01-01 late
      cd ../wide; seq 3000 | xargs touch; touch ../odd/fine "../odd/$(printf '\351')"`;
    execFileSync("sh", ["-ec", script], { cwd: scratch });
    const names = ["", "empty", "missing", "kinds", "kinds/a", "kinds/pipe", "wide", "odd", "é 名"];
    folders = names.map((name) => join(scratch, name));
  });
  after(() => scratch && fs.rmSync(scratch, { recursive: true }));

  const onMainThread = () => folders.map((folder) => listingOf(folder));

  it("is the main thread's own", async () => {
    const thread = new ListingThread();
    const batches = await Promise.all([thread.list(folders), thread.list([])]);
    thread.stop();
    expect(batches).to.deep.equal([onMainThread(), []]);
  });
});
