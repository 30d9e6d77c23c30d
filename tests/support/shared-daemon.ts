// A new daemon costs several times what a usual test does, so the tests of a file can share one.
// Each still gets a new repository, model and config, an emptied home, and no earlier session.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { findDaemon } from "#protocol";
import { afterTest, currentTest, onFileEnd } from "./cleanup.ts";
import { killAllWithHome } from "./processes.ts";
import { removeScratch, scratchFolder } from "./scratch.ts";

/** What the daemon and the task host have open in the Orca home, or write only once. */
const IN_USE = ["run", "store", "logs", "mirrors", "output", "git"];

export const testClient = { name: "test", version: "1" };

const sharingFiles = new Set();
let isDeclined = false;
/** The scratch folder whose daemon waits for the next test. */
let idle;

/**
 * Call it at the top of a test file, with `import.meta.url`. The first world of each test then has
 * a daemon that already runs. Memory, automations, terminals and the day's spending carry over.
 */
export const shareDaemon = (url) => void sharingFiles.add(fileURLToPath(url));

/** For a test in such a file that is about how a daemon starts, or about all that it has stored. */
export function needsOwnDaemon() {
  isDeclined = true;
  afterTest(() => (isDeclined = false));
}

/** The place for a world with a shared daemon, if the current test is to have one. */
export function borrowPlace() {
  if (isDeclined || !sharingFiles.has(currentTest()?.file)) return undefined;
  // A test's further worlds stand for other machines.
  needsOwnDaemon();
  const place = idle ?? { root: scratchFolder(), uses: 0 };
  idle = undefined;
  place.uses++;
  return place;
}

function empty(folder, kept) {
  for (const name of readdirSync(folder))
    if (!kept.includes(name))
      rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
}

/** Whether a daemon runs, and now has no session and no work. */
async function deleteSessions(home) {
  const link = await findDaemon({ env: { HOME: home } }, testClient);
  if (!link) return false;
  const { connection } = link;
  try {
    for (const archived of [false, true]) {
      const next = async () => (await connection.request("session/list", { archived })).sessions[0];
      for (let session; (session = await next());)
        await connection.request("session/delete", { sessionId: session.id });
    }
    return (await connection.request("daemon/status", {})).runningTasks === 0;
  } finally {
    connection.close();
  }
}

const isDaemonOrHost = ({ command }) => /\/orca-(daemon|host)\.cjs/.test(command);

/** Keeps the daemon for the next test, unless this one failed or left it unfit. */
export async function returnPlace(place) {
  const home = join(place.root, "home");
  try {
    if (currentTest().state !== "passed" || !(await deleteSessions(home))) return false;
    killAllWithHome(home, isDaemonOrHost);
    empty(place.root, ["home"]);
    empty(home, [".orca"]);
    empty(join(home, ".orca"), IN_USE);
  } catch {
    return false;
  }
  idle = place;
  return true;
}

onFileEnd(async () => {
  if (idle) await removeScratch(idle.root);
  idle = undefined;
});
