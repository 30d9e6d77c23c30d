import { homedir } from "node:os";
import { type Environment, literalRegExp } from "#protocol";
import { type Phrase, edited } from "../base/phrases.ts";
import { projectOf } from "../base/repository.ts";
import { yieldIfBusy } from "../base/steps.ts";
import { keysToMask } from "../config/providers.ts";
import { gitSettingsOf } from "./home/git-settings.ts";
import { packageSettingsOf } from "./home/package-settings.ts";
import type { WorkspaceSetup } from "./places.ts";
import {
  type Files,
  filesNear,
  isStoreName,
  isTextName,
  pathsAmong,
  gitConfigsOf,
  isForSecrets,
} from "./secret-files.ts";
import { type Secret, secretsIn, secretsOfVariable } from "./secrets/find.ts";
import { secretsByFormat } from "./secrets/formats.ts";
import { type Entry, Known, isOrdinaryAt, knownIn } from "./secrets/known.ts";

const MIN_KEY_LENGTH = 12;
/** A shorter start of a secret gives nothing away, and much other text ends in one. */
const MIN_START_LENGTH = 4;
const MAX_SURVEYED_FILES = 500;

/** In two parts, so that Orca can edit this file. */
export const MASK = ["[orca", "masked]"].join(":");

/** A text with a mask in it must not be written to a file, where it would replace the real value. */
export const holdsMask = (text: string): boolean => text.includes(MASK);

/** The value comes first in each, so that its context is looked for only where it stands. */
function patternsOf({ value, context }: Secret): string[] {
  if (!context) return [value, JSON.stringify(value).slice(1, -1)].map(literalRegExp);
  const literal = literalRegExp(value);
  if (context === "url") return [`${literal}(?<=://[^\\s:/@]{0,64}:${literal})(?=@)`];
  const between = `(?:\\W{1,48}(?:(?:value|string|CDATA|key|name)\\W{1,48}){0,2})`;
  return [`${literal}(?<=\\b${literalRegExp(context.name)}${between}${literal})(?!\\w)`];
}

/** A worktree lacks the ignored files, such as `.env`, that its main checkout has. */
const checkoutsOf = (workspace: string) => [...new Set([workspace, projectOf(workspace)])];

/** The values that must not reach the model, the journal or a log. */
export class Secrets {
  readonly known: Known;
  private matcher: { revision: number; pattern?: RegExp; values: string[] } | undefined;
  /** The files that are read again when they change. */
  private readonly watched = new Set<string>();
  private unsurveyed: Files = new Map();
  private searched = false;
  private commit: string | undefined;
  private surveyed: Promise<void> | undefined;

  /** The workspace's `.env` and key files, and the environment, are read when first needed. */
  constructor(
    /** A function, where the OS key store may give up more of them later. */
    private readonly providerKeys: string[] | (() => string[]),
    private readonly workspace?: string,
    private readonly env?: Environment,
  ) {
    this.known = workspace ? knownIn(workspace) : new Known();
  }

  private get keys(): string[] {
    const keys = Array.isArray(this.providerKeys) ? this.providerKeys : this.providerKeys();
    return keys.filter((key) => key.length >= MIN_KEY_LENGTH);
  }

  mask(text: string): string {
    const withoutKeys = this.maskKeys(text);
    const { pattern } = this.matcherFor(withoutKeys);
    return pattern ? withoutKeys.replaceAll(pattern, MASK) : withoutKeys;
  }

  /** Masks a message's values as well as its text. */
  maskPhrase(phrase: Phrase): Phrase {
    return edited(phrase, (text) => this.mask(text));
  }

  /** For the user's own words, in which only a provider's key is masked. */
  maskKeys(text: string): string {
    return this.keys.reduce((masked, key) => masked.replaceAll(key, MASK), text);
  }

  /** The end of a growing text, if it may be the start of a secret whose rest has yet to come. */
  danglingStartIn(text: string): string {
    let from = text.length;
    for (const value of [...this.keys, ...this.matcherFor(text).values]) {
      const start = value.slice(0, MIN_START_LENGTH);
      let at = text.indexOf(start, text.length - value.length + 1);
      while (at >= 0 && !value.startsWith(text.slice(at))) at = text.indexOf(start, at + 1);
      if (at >= 0) from = Math.min(from, at);
    }
    return text.slice(from);
  }

  /** Whether a text holds a secret other than a provider's key. */
  appearIn(text: string): boolean {
    const { pattern } = this.matcherFor(text);
    return pattern !== undefined && text.search(pattern) >= 0;
  }

  /** Reads these files, and says whether one that is meant for secrets holds any. */
  learnFrom(paths: string[]): boolean {
    const stores = paths.filter(
      (path) => this.known.addFile(path).some(this.isSecret) && isForSecrets(path),
    );
    for (const path of stores) this.watched.add(path);
    return stores.length > 0;
  }

  /** Likewise for what a file holds or once held. */
  learnFromText(path: string, text: string): void {
    this.known.addText(path, text);
  }

  /** Likewise for a tool's output, which may show parts of any file. */
  learnFromOutput(text: string): void {
    this.known.add(secretsIn(text, "text"));
  }

  /** Catches up with changes to the known files, and with new ones at the workspace's top. */
  refresh(): void {
    this.search();
    for (const path of this.watched) this.known.addFile(path);
    if (this.workspace) this.learnFrom(pathsAmong(filesNear(this.workspace, 0), isStoreName));
  }

  /** Reads the workspace's files of settings once, since a program may print a value without its name. */
  survey(): Promise<void> {
    const read = async () => {
      this.search();
      const files = pathsAmong(this.unsurveyed, (name) => !isTextName(name));
      this.unsurveyed.clear();
      const stores = files.filter(isForSecrets);
      for (const path of [...new Set([...stores, ...files])].slice(0, MAX_SURVEYED_FILES)) {
        this.learnFrom([path]);
        await yieldIfBusy();
      }
    };
    return (this.surveyed ??= read());
  }

  /** Leaves alone what source held at this commit, where the session began. */
  beganAt(commit: string): void {
    if (commit !== this.commit) this.matcher = undefined;
    this.commit = commit;
  }

  private readonly isSecret = (entry: Entry) => !isOrdinaryAt(entry, this.commit);

  private search(): void {
    const { workspace, env, known } = this;
    if (this.searched || !workspace) return;
    this.searched = true;
    const settings = gitConfigsOf(workspace);
    if (env) {
      const home = env.HOME || homedir();
      settings.push(...gitSettingsOf(home, env).configs, ...packageSettingsOf(home, env));
      for (const [name, value] of Object.entries(env))
        if (!this.keys.includes(value)) known.add(secretsOfVariable(name, value), `$${name}`);
    }
    for (const path of settings) {
      this.watched.add(path);
      known.addFile(path);
    }
    for (const root of new Set(checkoutsOf(workspace))) {
      const files = filesNear(root);
      if (root === workspace) this.unsurveyed = files;
      this.learnFrom(pathsAmong(files, isStoreName));
    }
  }

  private matcherFor(text: string): NonNullable<typeof this.matcher> {
    const { known } = this;
    this.search();
    known.add(secretsByFormat(text).map((value) => ({ value, hasFormat: true })));
    if (this.matcher?.revision === known.revision) return this.matcher;
    // Longest first, so that a secret that starts with another is masked whole.
    const secrets = [...known.entries.values()]
      .filter(this.isSecret)
      .sort((a, b) => b.value.length - a.value.length)
      .flatMap(({ forms }) => [...forms.values()]);
    const patterns = [...new Set(secrets.flatMap(patternsOf))];
    return (this.matcher = {
      revision: known.revision,
      pattern: patterns.length > 0 ? new RegExp(patterns.join("|"), "g") : undefined,
      values: secrets.flatMap(({ value, context }) => (context ? [] : value)),
    });
  }
}

export const secretsOf = ({ workspace, env, config }: WorkspaceSetup): Secrets =>
  new Secrets(() => keysToMask(config, env), workspace, env);
