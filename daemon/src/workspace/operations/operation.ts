// A change to a repository that takes several steps. Its intent is on disk before the first, so
// that whoever finds it unfinished can settle it: finish it, or take it back.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { mkdir, open, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Environment, definedVariables } from "#protocol";
import type { DuplexChild } from "../../base/children.ts";
import { isMissing, namesIn, readTextFile } from "../../base/files.ts";
import { newId } from "../../base/ids.ts";
import type { Phrase } from "../../base/phrases.ts";
import { type ProcessIdentity, identityOf, isAlive } from "../../base/process-identity.ts";
import { replaceFile } from "../../base/replace-file.ts";
import type { Git } from "../git.ts";
import { statsOf } from "./disk.ts";

/** Git holds the lock of a ref, or of its config, for far less than this. */
const LOCK_LIFETIME_MS = 1000;
const KILL_DEADLINE_MS = 5000;
const LOOK_AGAIN_MS = 20;
/** All that is stored of an environment: where git and its settings are. */
const findsGit = /^(PATH|HOME|USERPROFILE|XDG_CONFIG_HOME|SYSTEMROOT|GIT_CONFIG_(GLOBAL|SYSTEM))$/i;

export interface Intent {
  kind: string;
  commonDir: string;
  /** The checkout that it changes. */
  path: string;
  /** The files that its git processes lock for a moment. */
  locked: string[];
}

interface Stored<Own> {
  intent: Own;
  env: Environment;
}

/** Every step of it can be repeated. It may return something that the user should know. */
export type Settle<Own extends Intent> = (operation: Operation<Own>) => Promise<Phrase | undefined>;

/** The folders of the operations that this process is still carrying out. */
const underWay = new Set<string>();

const operationsFolderOf = (home: string) => join(home, "operations");
const intentFileIn = (folder: string) => join(folder, "intent.json");

export const abandonedFolders = (home: string): string[] =>
  namesIn(operationsFolderOf(home))
    .map((name) => join(operationsFolderOf(home), name))
    .filter((folder) => !underWay.has(folder));

/** Undefined if it had not begun, or has ended. */
export function storedIn<Own>(folder: string): Stored<Own> | undefined {
  const json = readTextFile(intentFileIn(folder), Infinity);
  return json ? (JSON.parse(json) as Stored<Own>) : undefined;
}

/** It has no intent, so after a crash it is simply deleted. */
export async function withScratchFolder<Value>(
  home: string,
  work: (folder: string) => Promise<Value>,
): Promise<Value> {
  const folder = join(operationsFolderOf(home), newId());
  underWay.add(folder);
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return await work(folder);
  } finally {
    underWay.delete(folder);
    await rm(folder, { recursive: true, force: true });
  }
}

/** Makes the names in a folder outlast a power cut. Windows cannot. */
async function flushFolder(folder: string): Promise<void> {
  if (process.platform === "win32") return;
  const handle = await open(folder, "r");
  await handle.sync().finally(() => handle.close());
}

/** Git leads a group, with its filters and the other gits that it starts. */
function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // They have all ended, or this is Windows, which has no groups.
  }
}

export class Operation<Own extends Intent> {
  readonly id: string;
  /** Its processes are recorded, since one may outlive this daemon. */
  readonly git: Git;
  private readonly processFile: string;
  private readonly startFile: string;

  /** @param isFound It was left by another daemon, or by a settling that failed. */
  constructor(
    readonly folder: string,
    public intent: Own,
    git: Git,
    readonly isFound: boolean,
  ) {
    this.id = basename(folder);
    this.processFile = join(folder, "process");
    this.startFile = join(folder, "started");
    this.git = git.with({ onStart: (child) => this.track(child) });
  }

  static async begin<Own extends Intent>(home: string, git: Git, intent: Own) {
    const operation = new Operation(join(operationsFolderOf(home), newId()), intent, git, false);
    underWay.add(operation.folder);
    try {
      await mkdir(operation.folder, { recursive: true, mode: 0o700 });
      writeFileSync(operation.startFile, "");
      await operation.update({});
      await flushFolder(operationsFolderOf(home));
      return operation;
    } catch (error) {
      await operation.end();
      throw error;
    }
  }

  async update(change: Partial<Own>): Promise<void> {
    const intent = { ...this.intent, ...change };
    const env = definedVariables(this.git.env, (name) => findsGit.test(name));
    const stored: Stored<Own> = { intent, env };
    await replaceFile(intentFileIn(this.folder), Buffer.from(JSON.stringify(stored)));
    await flushFolder(this.folder);
    this.intent = intent;
  }

  /** If this fails, the intent stays, and the next request for the repository tries again. */
  async settle(how: Settle<Own>): Promise<Phrase | undefined> {
    try {
      if (this.isFound || existsSync(this.processFile)) {
        await this.stopProcess();
        await this.removeLocks();
      }
      const notice = await how(this);
      await this.end();
      return notice;
    } finally {
      underWay.delete(this.folder);
    }
  }

  /** From here on nothing takes it back. */
  async end(): Promise<void> {
    try {
      await rm(intentFileIn(this.folder), { force: true });
      await flushFolder(this.folder);
      await rm(this.folder, { recursive: true, force: true });
    } catch (error) {
      if (!isMissing(error)) throw error;
    } finally {
      underWay.delete(this.folder);
    }
  }

  /** The file stays only if git was killed, or nobody saw it end. */
  private track({ pid, exited }: DuplexChild): void {
    try {
      writeFileSync(this.processFile, JSON.stringify(identityOf(pid)));
    } catch {
      // A full disk must not stop the rollback that frees it.
    }
    void exited.then(({ exitCode }) => {
      if (exitCode === null) killGroup(pid);
      else rmSync(this.processFile, { force: true });
    });
  }

  /** The task host stops the children of a daemon that died, but not at once, nor if it died too. */
  private async stopProcess(): Promise<void> {
    let left: ProcessIdentity;
    try {
      left = JSON.parse(readFileSync(this.processFile, "utf8")) as ProcessIdentity;
    } catch {
      // None was running.
      return;
    }
    if (isAlive(left)) killGroup(left.pid);
    const deadline = Date.now() + KILL_DEADLINE_MS;
    while (isAlive(left) && Date.now() < deadline) await sleep(LOOK_AGAIN_MS);
  }

  /** A lock that is older than the operation, or that its holder lets go, is someone else's. */
  private async removeLocks(): Promise<void> {
    const started = await statsOf(this.startFile);
    const removals = this.intent.locked.map(async (file) => {
      const lock = `${file}.lock`;
      const seen = await statsOf(lock);
      if (!seen || !started || seen.mtimeNs < started.mtimeNs) return;
      await sleep(LOCK_LIFETIME_MS);
      if ((await statsOf(lock))?.mtimeNs === seen.mtimeNs) await rm(lock, { force: true });
    });
    await Promise.all(removals);
  }
}
