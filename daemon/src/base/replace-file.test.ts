import {
  chmodSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import { afterTest } from "../../../tests/support/cleanup.ts";
import { skipBecause } from "../../../tests/support/processes.ts";
import { rejection } from "../../../tests/support/script.ts";
import { replaceFile } from "./replace-file.ts";

/** Makes a file of root's that all may write, and becomes an ordinary user until the test ends. */
function asAnotherUser(context, folderMode) {
  if (process.geteuid?.() !== 0) skipBecause(context, "only root can become another user");
  const folder = mkdtempSync(join(tmpdir(), "orca-owner-"));
  const path = join(folder, "shared");
  writeFileSync(path, "old");
  chmodSync(path, 0o666);
  chmodSync(folder, folderMode);
  afterTest(() => {
    process.seteuid(0);
    rmSync(folder, { recursive: true });
  });
  process.seteuid(4321);
  return { folder, path };
}

describe("replacing another user's file", () => {
  it("keeps its owner, and leaves nothing beside it", async function () {
    const { folder, path } = asAnotherUser(this, 0o777);
    await replaceFile(path, Buffer.from("new"));
    expect([readFileSync(path, "utf8"), statSync(path).uid]).to.deep.equal(["new", 0]);
    expect(readdirSync(folder)).to.deep.equal(["shared"]);
  });

  it("names the folder when that is what cannot be written", async function () {
    const { folder, path } = asAnotherUser(this, 0o755);
    const { message } = await rejection(replaceFile(path, Buffer.from("new")));
    expect(message).to.equal(`The folder ${folder} is read-only.`);
    expect(readFileSync(path, "utf8")).to.equal("old");
  });
});
