// A home's keys in the OS key store. key-store.json names them, so that only a model's request ever
// waits for the store, and only if its key is there. What has been read stays in memory.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { type Environment, jsonOrNothing, oneLine, serviceEnvironment } from "#protocol";
import { keyMessages } from "#protocol/messages/daemon/key-store";
import { kindOf, readTextFile } from "../base/files.ts";
import { getOrCreate } from "../base/maps.ts";
import { realPathOf } from "../base/real-path.ts";
import { replaceFile } from "../base/replace-file.ts";
import type { Order } from "./key-store-process.ts";
import { isTable } from "./toml.ts";

/** Long enough to type the password of a locked store. */
const DEADLINE_MS = 15_000;
/** How long masks wait for keys that no request needs. */
const GLANCE_MS = 3000;

interface Index {
  variables: string[];
  /** Linux: the session bus on which they were saved, for work that has no client's. */
  bus?: string;
}

/** The library would otherwise guess at a bus, or start one. */
function busOf({ DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: folder }: Environment) {
  const usual = folder && join(folder, "bus");
  return address || (usual && kindOf(usual) ? `unix:path=${usual}` : undefined);
}

export class KeyStore {
  private readonly keys = new Map<string, string>();
  /** Each by its bus. */
  private readonly readings = new Map<string | undefined, Promise<void>>();
  private readonly preloads = new Map<string | undefined, Promise<void>>();
  private readonly glances = new Map<string | undefined, Promise<unknown>>();
  private readonly indexPath: string;

  constructor(private readonly home: string) {
    this.indexPath = join(home, "key-store.json");
  }

  holds(variable: string): boolean {
    return this.index().variables.includes(variable);
  }

  /** Only once it has been read. */
  keyOf(variable: string): string | undefined {
    return this.keys.get(variable);
  }

  known(): string[] {
    return [...this.keys.values()];
  }

  /** Whether there may be a store at all. */
  mayAccess(env: Environment): boolean {
    return process.platform !== "linux" || this.busFor(env) !== undefined;
  }

  /** Reads the keys that are not yet known. Rejects with the cause if the store does not answer. */
  read(env: Environment): Promise<void> {
    const unread = this.index().variables.filter((variable) => !this.keys.has(variable));
    if (unread.length === 0) return Promise.resolve();
    const bus = this.busFor(env);
    return getOrCreate(this.readings, bus, async () => {
      const found = await this.run({ read: unread }, env).finally(() => this.readings.delete(bus));
      // A key that was saved or removed meanwhile is the later word.
      for (const [variable, key] of Object.entries(found))
        if (this.holds(variable) && !this.keys.has(variable)) this.keys.set(variable, key);
    });
  }

  /** For the masks. It tries only once, since a locked store may ask the user each time. */
  preload(env: Environment): Promise<void> {
    return getOrCreate(this.preloads, this.busFor(env), () => this.read(env).catch(() => {}));
  }

  /** Waits for that, but briefly and once, so that a locked store holds up no run. */
  glance(env: Environment): Promise<unknown> {
    return getOrCreate(this.glances, this.busFor(env), () =>
      Promise.race([this.preload(env), sleep(GLANCE_MS, null, { ref: false })]),
    );
  }

  /** Resolves only once the store has given the key back. */
  async save(variable: string, key: string, env: Environment): Promise<void> {
    const found = await this.run({ write: { [variable]: key }, read: [variable] }, env);
    if (found[variable] !== key) throw new Error(keyMessages.notKept().text);
    const variables = [...new Set([...this.index().variables, variable])];
    await this.writeIndex({ variables, bus: this.busFor(env) });
    this.keys.set(variable, key);
  }

  /** Orca forgets the key even if this rejects, and the store keeps it. */
  async remove(variable: string, env: Environment): Promise<void> {
    const { variables, bus } = this.index();
    await this.writeIndex({ variables: variables.filter((other) => other !== variable), bus });
    this.keys.delete(variable);
    await this.run({ write: { [variable]: null } }, env);
  }

  private busFor(env: Environment): string | undefined {
    return process.platform === "linux" ? (busOf(env) ?? this.index().bus) : undefined;
  }

  private index(): Index {
    const index = jsonOrNothing(readTextFile(this.indexPath) ?? "{}");
    const isSound = isTable(index) && Array.isArray(index.variables);
    return isSound ? (index as unknown as Index) : { variables: [] };
  }

  private writeIndex(index: Index): Promise<void> {
    return replaceFile(this.indexPath, Buffer.from(`${JSON.stringify(index, null, 2)}\n`), 0o600);
  }

  private async run(order: Omit<Order, "home">, env: Environment): Promise<Record<string, string>> {
    if (!this.mayAccess(env)) throw new Error(keyMessages.noBus().text);
    const { execFile } = await import("node:child_process");
    // Every bundle is loaded by a script in bin/, and has its URL.
    const script = fileURLToPath(new URL("orca-keys.cjs", import.meta.url));
    const options = {
      env: { ...serviceEnvironment(env), DBUS_SESSION_BUS_ADDRESS: this.busFor(env) },
      timeout: DEADLINE_MS,
      killSignal: "SIGKILL",
      windowsHide: true,
    } as const;
    const answer = await new Promise<string>((resolve, reject) => {
      const { stdin } = execFile(process.execPath, [script], options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout);
        const silence = keyMessages.noAnswer({ seconds: DEADLINE_MS / 1000 }).text;
        reject(new Error(error.killed ? silence : oneLine(stderr || error.message)));
      });
      stdin?.on("error", () => {}).end(JSON.stringify({ ...order, home: realPathOf(this.home) }));
    });
    return JSON.parse(answer) as Record<string, string>;
  }
}

const stores = new Map<string, KeyStore>();

export const keyStoreOf = (home: string): KeyStore =>
  getOrCreate(stores, home, () => new KeyStore(home));
