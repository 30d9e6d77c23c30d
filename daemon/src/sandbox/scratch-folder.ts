// Where `orca doctor` tries a sandboxed command.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { realPathOf } from "../base/real-path.ts";

/** Gives `work` a folder that holds an empty `workspace` and `home`, and then removes it. */
export async function inScratchFolder<Value>(
  orcaHome: string,
  work: (root: string) => Promise<Value>,
): Promise<Value> {
  // Commands can read here, and it is in no temp folder, all of which they can write.
  const parent = join(orcaHome, "worktrees");
  mkdirSync(parent, { recursive: true });
  const root = realPathOf(mkdtempSync(join(parent, ".trial-")));
  try {
    for (const folder of ["workspace", "home"]) mkdirSync(join(root, folder));
    return await work(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
