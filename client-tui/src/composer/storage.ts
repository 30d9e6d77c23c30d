// Drafts and prompt history: private files in the Orca home of the machine with the terminal.
import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { type Environment, codeOf, orcaHomeOf } from "#protocol";
import { type Draft, emptyDraft } from "./draft.ts";

const MAX_HISTORY_BYTES = 2 * 1024 * 1024;
const MAX_HISTORY_ENTRY_BYTES = 256 * 1024;
const MAX_DRAFT_AGE_MS = 30 * 24 * 3600 * 1000;
const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
const MIN_SECRET_LENGTH = 12;
const API_KEY = /\bsk-[\w-]{20,}|(?<=^\/config api_key[\s=]+)\S+/g;

interface Saved extends Draft {
  cwd: string;
  /** Of the terminal that wrote it. */
  pid: number;
}

/** The entries of a file of JSON lines. A line that a crash cut short is skipped. */
function readEntries(path: string): Saved[] {
  if (!statSync(path, { throwIfNoEntry: false })) return [];
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line) => {
      try {
        const entry = JSON.parse(line) as Saved;
        return typeof entry.text === "string" && entry.attachments ? [entry] : [];
      } catch {
        return [];
      }
    });
}

function replacePrivately(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.${process.pid}`, content, { mode: 0o600 });
  renameSync(`${path}.${process.pid}`, path);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

export class ComposerStorage {
  private readonly drafts: string;
  private readonly history: string;

  constructor(private readonly env: Environment) {
    const home = orcaHomeOf(env);
    this.drafts = join(home, "tui", "drafts");
    this.history = join(home, "tui", "history.jsonl");
  }

  saveDraft(sessionId: string, cwd: string, draft: Draft): void {
    if (draft.text) replacePrivately(this.draftPath(sessionId), this.lineOf(draft, cwd));
    else rmSync(this.draftPath(sessionId), { force: true });
  }

  /** A draft that another open terminal is writing stays that terminal's. */
  draftOf(sessionId: string): Draft {
    const [saved] = readEntries(this.draftPath(sessionId));
    return saved && (saved.pid === process.pid || !isAlive(saved.pid)) ? saved : emptyDraft;
  }

  /** Hands the latest draft that a closed terminal left in this folder to a new session. */
  adoptDraft(sessionId: string, cwd: string): void {
    if (!statSync(this.drafts, { throwIfNoEntry: false })) return;
    const files = readdirSync(this.drafts)
      .map((name) => join(this.drafts, name))
      .map((path) => ({
        path,
        age: Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0),
      }))
      .sort((a, b) => a.age - b.age);
    const left = files.find(({ path }) =>
      readEntries(path).some((saved) => saved.cwd === cwd && !isAlive(saved.pid)),
    );
    if (left) renameSync(left.path, this.draftPath(sessionId));
    for (const { path, age } of files) if (age > MAX_DRAFT_AGE_MS) rmSync(path, { force: true });
  }

  remember(draft: Draft, cwd: string): void {
    // Images belong to their session, and must go when it is deleted.
    const pastes = Object.entries(draft.attachments).filter(([, { type }]) => type === "text");
    const line = this.lineOf({ ...draft, attachments: Object.fromEntries(pastes) }, cwd);
    if (line.length > MAX_HISTORY_ENTRY_BYTES) return;
    mkdirSync(dirname(this.history), { recursive: true, mode: 0o700 });
    appendFileSync(this.history, line, { mode: 0o600 });
    if (statSync(this.history).size <= MAX_HISTORY_BYTES) return;
    const recent = readFileSync(this.history).subarray(-MAX_HISTORY_BYTES / 2);
    replacePrivately(this.history, recent.subarray(recent.indexOf("\n") + 1).toString());
  }

  /** What was sent from this folder, the latest first and each text once. */
  historyOf(cwd: string): Draft[] {
    const seen = new Set<string>();
    return readEntries(this.history)
      .reverse()
      .filter((entry) => entry.cwd === cwd && !seen.has(entry.text) && seen.add(entry.text));
  }

  /** A key that was pasted into a prompt, or into `/config`, stays off the disk. */
  private lineOf(draft: Draft, cwd: string): string {
    const secrets = Object.entries(this.env)
      .filter(([name, value]) => SECRET_NAME.test(name) && value.length >= MIN_SECRET_LENGTH)
      .map(([, value]) => value);
    const mask = (text: string) =>
      secrets
        .reduce((masked, secret) => masked.replaceAll(secret, "[secret]"), text)
        .replaceAll(API_KEY, "[secret]");
    const saved = { ...draft, cwd, pid: process.pid };
    return `${JSON.stringify(saved, (key, value: unknown) => (key === "text" ? mask(String(value)) : value))}\n`;
  }

  private draftPath(sessionId: string): string {
    return join(this.drafts, `${encodeURIComponent(sessionId)}.json`);
  }
}
