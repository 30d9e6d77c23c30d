import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import { afterTest } from "../../../tests/support/cleanup.ts";
import { needsLinux } from "../../../tests/support/processes.ts";
import { rejection } from "../../../tests/support/script.ts";
import { acquireLock } from "./process-lock.ts";
import type { Place } from "./process-place.ts";

const here: Place = { host: "office", machine: "laptop", boot: "today", pidSpace: "outer" };

/** A folder whose lock names a process that is not to be seen from here. */
function leftBy(place) {
  const folder = mkdtempSync(join(tmpdir(), "orca-lock-"));
  afterTest(() => rmSync(folder, { recursive: true }));
  const holder = { pid: 1, started: "then", ...here, host: "home", ...place };
  writeFileSync(join(folder, "daemon.lock.1"), JSON.stringify(holder));
  return { socket: join(folder, "daemon.sock"), take: () => acquireLock(folder, "daemon", here) };
}

const passedOn = { acquired: true, lastHolderCrashed: true };
const expectRefusal = async ({ take }) =>
  expect((await rejection(take())).message).to.contain("in use on the host home");

describe("a lock that was taken under another hostname", () => {
  it("passes on if it was this machine's, before or after a reboot", async () => {
    expect(await leftBy({ machine: undefined }).take()).to.include(passedOn);
    expect(await leftBy({ boot: "yesterday" }).take()).to.include(passedOn);
  });

  it("is refused if it is another machine's, or does not say", async () => {
    await expectRefusal(leftBy({ boot: "other", machine: "server" }));
    await expectRefusal(leftBy({ boot: undefined, machine: undefined, pidSpace: undefined }));
  });

  it("is refused while another container starts or listens, and passes on once it has died", async function () {
    needsLinux(this);
    const lock = leftBy({ pidSpace: "inner" });
    await expectRefusal(lock);
    const server = createServer((socket) => socket.destroy());
    await once(server.listen(lock.socket), "listening");
    await expectRefusal(lock).finally(() => once(server.close(), "close"));
    const listenAndDie =
      "net.createServer().listen(process.argv[1], () => process.kill(process.pid, 9))";
    spawnSync(process.execPath, ["-e", listenAndDie, lock.socket]);
    expect(await lock.take()).to.include(passedOn);
  });
});
