// What has been learnt of a workspace's secrets. Its sessions share it, so each file is read once.
import { readFileSync, statSync } from "node:fs";
import { dropOldest, lruCache } from "../../base/maps.ts";
import { decodeText } from "../../base/text.ts";
import { isEnvFile, kindOfFile } from "../secret-files.ts";
import { type Secret, secretsIn, secretsOfWholeFile } from "./find.ts";

const MAX_FILE_BYTES = 256 * 1024;
const MAX_VALUES = 5000;
const MAX_FILES = 20_000;
const MAX_WORKSPACES = 32;

export interface Entry {
  value: string;
  /** How it was found, by its context. */
  forms: Map<string, Secret>;
  /** The files in which it stood in a secret's place, and the variables, as `$NAME`. */
  origins: Set<string>;
  /** The model wrote it, and nobody gave it to the model. */
  isMadeUp: boolean;
  /** By commit, whether its source holds the value. */
  inSource: Map<string, boolean>;
  /** The commits that it has been compared with since its origins last changed. */
  compared: Set<string>;
}

/** @param commit Where the session began. Outside a turn that is not known, and the latest serves. */
export function isOrdinaryAt({ forms, isMadeUp, inSource }: Entry, commit?: string): boolean {
  const isInSource = commit === undefined ? [...inSource.values()].at(-1) : inSource.get(commit);
  return !forms.has("format") && (isMadeUp || isInSource === true);
}

export class Known {
  /** By value. One stays when its file changes or goes, since copies may remain. */
  readonly entries = new Map<string, Entry>();
  /** Rises with each change to what is masked. */
  revision = 0;
  private readonly files = new Map<string, { version: string; values: string[] }>();

  add(secrets: Secret[], origin?: string): void {
    for (const secret of secrets) {
      const { value, context, hasFormat } = secret;
      const entry: Entry = this.entries.get(value) ?? {
        value,
        forms: new Map(),
        origins: new Set(),
        isMadeUp: false,
        inSource: new Map(),
        compared: new Set(),
      };
      this.entries.set(value, entry);
      const form = hasFormat ? "format" : JSON.stringify(context ?? "");
      if (origin && !entry.origins.has(origin)) {
        entry.origins.add(origin);
        entry.compared.clear();
      }
      if (entry.forms.has(form)) continue;
      entry.forms.set(form, secret);
      this.revision += 1;
    }
    dropOldest(this.entries, MAX_VALUES);
  }

  judge(entry: Entry, commit: string, verdict: { isMadeUp: boolean; isInSource: boolean }): void {
    entry.isMadeUp = verdict.isMadeUp;
    entry.inSource.set(commit, verdict.isInSource);
    this.revision += 1;
  }

  /** Gives the values found in what a file holds or once held. */
  addText(path: string, text: string): string[] {
    if (text.includes("\0")) return [];
    const kind = kindOfFile(path);
    const secrets = secretsIn(text, kind, isEnvFile(path));
    if (kind !== "text") secrets.push(...secretsOfWholeFile(path, text));
    this.add(secrets, path);
    return secrets.slice(-MAX_VALUES).map(({ value }) => value);
  }

  /** Reads a file if it has changed, and gives what it holds. */
  addFile(path: string): Entry[] {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return [];
      const version = `${stats.ctimeMs} ${stats.size}`;
      let file = this.files.get(path);
      // Its values may have been dropped for newer ones.
      if (file?.version !== version || !file.values.every((value) => this.entries.has(value))) {
        file = { version, values: this.addText(path, decodeText(readFileSync(path))) };
        this.files.set(path, file);
        dropOldest(this.files, MAX_FILES);
      }
      return file.values.flatMap((value) => this.entries.get(value) ?? []);
    } catch {
      // What Orca cannot read, its tools cannot show.
      return [];
    }
  }
}

const byWorkspace = lruCache<Known>(MAX_WORKSPACES);

export const knownIn = (workspace: string): Known => byWorkspace(workspace, () => new Known());
