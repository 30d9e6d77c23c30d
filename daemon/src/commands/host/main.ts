// The task host: a small process beside the daemon that starts every child, and outlives the daemon.
import { once } from "node:events";
import { chmodSync, closeSync, fstatSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { messageOf } from "#protocol/wire/errors";
import { type Install, homePaths, orcaHomeOf, socketPathOf } from "#protocol/node/home";
import { acquireLock } from "../../base/process-lock.ts";
import { ownPlace } from "../../base/process-place.ts";
import { Host } from "./host.ts";
import { PidFiles } from "./pid-files.ts";

const isWindows = process.platform === "win32";

/** lmdb's descriptors survive an exec, and would pass from the daemon through here to commands. */
function closeInheritedFiles(): void {
  for (const fd of readdirSync(process.platform === "linux" ? "/proc/self/fd" : "/dev/fd")) {
    try {
      if (Number(fd) > 2 && fstatSync(Number(fd)).isFile()) closeSync(Number(fd));
    } catch {
      // The listing's own descriptor is closed by now.
    }
  }
}

async function serve({ build }: Install): Promise<void> {
  if (!isWindows) closeInheritedFiles();
  const home = orcaHomeOf(process.env);
  const lock = await acquireLock(homePaths(home).run, "host", ownPlace());
  if (!lock.acquired) return;
  const roster = new PidFiles(home);
  await roster.stopLeftovers();
  const host = new Host(home, build.id, roster, () => {
    try {
      lock.release();
    } finally {
      process.exit(0);
    }
  });
  // A fault in one job must not end all the others.
  process.on("unhandledRejection", () => {});
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => void host.shutDown());
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  const path = await socketPathOf(home, "host");
  if (!isWindows) rmSync(path, { force: true });
  await once(createServer((socket) => host.accept(socket)).listen(path), "listening");
  if (!isWindows) chmodSync(path, 0o600);
  process.stdout.write("listening\n");
}

export function main(install: Install): void {
  serve(install).catch((error: unknown) => {
    process.stderr.write(`${messageOf(error)}\n`);
    process.exit(1);
  });
}
