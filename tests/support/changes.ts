// What the tests of recording and undoing changes share.
import { expect } from "chai";
import { call, inOrder } from "./script.ts";
import { treeOf } from "./tree.ts";
import { createWorld } from "./world.ts";

export const text = (first, last) => `${first}\n${"middle\n".repeat(20)}${last}\n`;
export const edit = (old_text, new_text, path = "a.txt") =>
  call("edit", { path, old_text, new_text });
export const write = (path, content) => call("write_file", { path, content });
/** A command that has begun once `started` exists, and goes on once `go` does. Both are outside the workspace. */
export const paused = (then) =>
  `touch ../started; until [ -e ../go ]; do sleep 0.05; done; ${then}`;

/** A world in which one turn has run these replies. */
export async function after(replies, options = {}) {
  const files = { "a.txt": text("top", "end") };
  const w = await createWorld({ files, script: inOrder(...replies), ...options });
  await w.ok(["exec", "--yolo", "first"]);
  return w;
}
export const again = (w, prompt = "next") => w.ok(["exec", "resume", "--last", "--yolo", prompt]);

export async function refusal(w, args) {
  const before = treeOf(w.cwd);
  const { code, err } = await w.run(args);
  expect([code, treeOf(w.cwd)]).to.deep.equal([1, before]);
  return err;
}
