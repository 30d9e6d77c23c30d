// The app's port. A browser keeps its secret for one origin, so the port outlives the daemon.
import { randomInt } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { readTextFile } from "../../base/files.ts";
import { holdPort } from "../../base/own-ports.ts";
import { replaceFile } from "../../base/replace-file.ts";

export const appFolderOf = (home: string): string => join(home, "app");

/** Above the ports that dev servers like, and below those that systems lend to connections. */
export const unusualPort = (): number => randomInt(20_000, 32_768);

/** Sandboxed commands are kept from it even while nothing listens: a page there could read the secret. */
export class AppPort {
  number: number | undefined;
  private readonly path: string;
  private release: (() => void) | undefined;

  constructor(home: string) {
    this.path = join(appFolderOf(home), "port");
    const saved = Number(readTextFile(this.path));
    if (Number.isInteger(saved) && saved > 0 && saved < 65_536) this.hold(saved);
  }

  async moveTo(port: number): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    await replaceFile(this.path, Buffer.from(`${port}\n`), 0o600);
    this.hold(port);
  }

  private hold(port: number): void {
    this.release?.();
    this.number = port;
    this.release = holdPort(port);
  }
}
