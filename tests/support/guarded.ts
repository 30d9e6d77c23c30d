// What the tests of guarded files share.
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathWithoutBubblewrap } from "./path-without.ts";
import { needsProgram } from "./processes.ts";
import { bash, inOrder } from "./script.ts";
import { createWorld } from "./world.ts";

/** A script that writes a hook which, if it ever runs, leaves `escaped` in the home folder. */
export const plant = (path) =>
  `mkdir -p "$(dirname ${path})"; printf '#!/bin/sh\\ntouch ~/escaped\\n' > ${path}; chmod +x ${path}`;

/** A command whose text does not show the policy what it writes. */
export const unseen = (script, more = {}) =>
  bash(`node -e 'child_process.execSync(atob("${btoa(script)}"), { stdio: "inherit" })'`, more);

export function writeProgram(world, path, text = "#!/bin/sh\nexit 0\n") {
  world.write(path, text);
  chmodSync(world.path(path), 0o755);
}

/** The names of all that Orca took out. */
export const takenOut = (world) =>
  readdirSync(join(world.orcaHome, "guarded/taken"), { recursive: true }).map((name) =>
    String(name).replace(/^[^/]*\/?/, ""),
  );

/** `start` makes a world, whose `play` has the model give these replies in a new run. */
export function inBothSandboxes(title, define) {
  for (const backend of process.platform === "linux" ? ["bubblewrap", "Landlock"] : []) {
    describe(`${title}, under ${backend}`, () => {
      before(function () {
        needsProgram(this, "bwrap");
      });
      define(async (files = {}) => {
        let script = inOrder();
        const world = await createWorld({ files, script: (request) => script(request) });
        if (backend === "Landlock") world.env.PATH = pathWithoutBubblewrap();
        const expectReplies = (replies) =>
          (script = inOrder(
            ...replies.map((each) => (typeof each === "string" ? unseen(each) : each)),
          ));
        return Object.assign(world, {
          expectReplies,
          play: (replies, ...flags) => (expectReplies(replies), world.exec([...flags, "go"])),
        });
      }, backend);
    });
  }
}
