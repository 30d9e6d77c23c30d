import { readFileSync, statSync } from "node:fs";
import { literalRegExp } from "#protocol";
import { projectOf } from "../base/repository.ts";
import { decodeText } from "../base/text.ts";
import {
  type Secret,
  findSecretFiles,
  isEnvFile,
  mayHoldSecrets,
  privateKeyLines,
  secretsOfEnvFile,
} from "./secret-files.ts";

const MIN_KEY_LENGTH = 12;
/** A shorter start of a secret gives nothing away, and much other text ends in one. */
const MIN_START_LENGTH = 4;
const MAX_FILE_BYTES = 256 * 1024;
const MAX_SECRETS = 5000;

/** In two parts, so that Orca can edit this file. */
export const MASK = ["[orca", "masked]"].join(":");

/** A text with a mask in it must not be written to a file, where it would replace the real value. */
export const holdsMask = (text: string): boolean => text.includes(MASK);

function patternsOf({ value, context }: Secret): string[] {
  if (context === "url") return [`(?<=://[^\\s:/@]{0,64}:)${literalRegExp(value)}(?=@)`];
  if (context)
    return [
      `(?<=\\b${literalRegExp(context.name)}["']? ?[=:] ?["']?)${literalRegExp(value)}(?!\\w)`,
    ];
  return [value, JSON.stringify(value).slice(1, -1)].map(literalRegExp);
}

/** A worktree lacks the ignored files, such as `.env`, that its main checkout has. */
const checkoutsOf = (workspace: string) => [...new Set([workspace, projectOf(workspace)])];

/** The values that must not reach the model, the journal or a log. */
export class Secrets {
  private readonly keys: string[];
  /** With the value that each finds. One stays when its file changes or goes, since copies may remain. */
  private readonly patterns = new Map<string, string>();
  private matcher: RegExp | undefined;
  private readonly files = new Map<string, { version: string; holdsSecrets: boolean }>();
  private searched = false;

  /** @param workspace Its `.env` and key files are read when the first text is masked. */
  constructor(
    providerKeys: string[],
    private readonly workspace?: string,
  ) {
    this.keys = providerKeys.filter((key) => key.length >= MIN_KEY_LENGTH);
  }

  mask(text: string): string {
    const withoutKeys = this.keys.reduce((masked, key) => masked.replaceAll(key, MASK), text);
    const matcher = this.matcherFor(text);
    return matcher ? withoutKeys.replaceAll(matcher, MASK) : withoutKeys;
  }

  /** The end of a growing text, if it may be the start of a secret whose rest has yet to come. */
  danglingStartIn(text: string): string {
    this.matcherFor(text);
    let from = text.length;
    for (const value of [...this.keys, ...this.patterns.values()]) {
      const start = value.slice(0, MIN_START_LENGTH);
      let at = start ? text.indexOf(start, text.length - value.length + 1) : -1;
      while (at >= 0 && !value.startsWith(text.slice(at))) at = text.indexOf(start, at + 1);
      if (at >= 0) from = Math.min(from, at);
    }
    return text.slice(from);
  }

  /** Whether a text holds a private key, or a secret from a file. */
  appearIn(text: string): boolean {
    const matcher = this.matcherFor(text);
    return matcher !== undefined && text.search(matcher) >= 0;
  }

  /** Reads those of these files that may hold secrets, and says whether any does. */
  learnFrom(paths: string[]): boolean {
    return paths.filter((path) => mayHoldSecrets(path) && this.read(path)).length > 0;
  }

  /** Likewise for what a file holds or once held. */
  learnFromText(path: string, text: string): boolean {
    const keyLines = privateKeyLines(text).map((value) => ({ value }));
    const found = [...keyLines, ...(isEnvFile(path) ? secretsOfEnvFile(text) : [])];
    this.add(found);
    return found.length > 0;
  }

  /** Catches up with changes to the known files, and with new ones at the workspace's top. */
  refresh(): void {
    this.learnFrom([
      ...this.files.keys(),
      ...(this.workspace ? findSecretFiles(this.workspace, 0) : []),
    ]);
  }

  private matcherFor(text: string): RegExp | undefined {
    if (!this.searched && this.workspace)
      this.learnFrom(checkoutsOf(this.workspace).flatMap((root) => findSecretFiles(root)));
    this.searched = true;
    this.add(privateKeyLines(text).map((value) => ({ value })));
    if (this.patterns.size === 0) return undefined;
    // Longest first, so that a secret that starts with another is masked whole.
    this.matcher ??= new RegExp(
      [...this.patterns.keys()].sort((a, b) => b.length - a.length).join("|"),
      "g",
    );
    return this.matcher;
  }

  private read(path: string): boolean {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return false;
      const version = `${stats.ctimeMs} ${stats.size}`;
      const known = this.files.get(path);
      if (known?.version === version) return known.holdsSecrets;
      const holdsSecrets = this.learnFromText(path, decodeText(readFileSync(path)));
      this.files.set(path, { version, holdsSecrets });
      return holdsSecrets;
    } catch {
      // What Orca cannot read, its tools cannot show.
      return false;
    }
  }

  private add(secrets: Secret[]): void {
    for (const secret of secrets) {
      for (const pattern of patternsOf(secret)) {
        if (this.patterns.has(pattern)) continue;
        this.patterns.set(pattern, secret.context ? "" : secret.value);
        this.matcher = undefined;
      }
    }
    // The oldest go first: what is being shown now matters most.
    for (const pattern of this.patterns.keys()) {
      if (this.patterns.size <= MAX_SECRETS) break;
      this.patterns.delete(pattern);
    }
  }
}
