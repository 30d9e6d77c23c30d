import { type InputPart, type Shell, messageOf } from "#protocol";
import { amounts } from "#protocol/messages/common/amounts";
import { texts } from "#protocol/messages/tui/composer";
import { TextBuffer } from "../editor/buffer.ts";
import { bufferRows, moveByRow } from "../editor/layout.ts";
import { applyReadlineKey } from "../editor/readline.ts";
import { Vim } from "../editor/vim.ts";
import type { TuiOptions } from "../options.ts";
import { rule, stepOf } from "../panels/panel.ts";
import type { Size } from "../terminal/display.ts";
import type { Key } from "../terminal/keys.ts";
import { type Line, caret, faint, hang, muted, span } from "../text/styled.ts";
import {
  type Draft,
  emptyDraft,
  expandedText,
  imageLabelsIn,
  labelWords,
  pruned,
} from "./draft.ts";
import { CompletionMenu, type MenuHost } from "./menu.ts";
import { ComposerStorage } from "./storage.ts";

const SAVE_DELAY_MS = 250;
/** A paste with more than either of these shows as a label. */
const MAX_INLINE_PASTE = { lines: 8, length: 1000 };
const NEWLINE_KEYS = new Set(["shift+enter", "alt+enter", "ctrl+j"]);

interface ComposerHost extends MenuHost, Pick<Shell, "folderParams" | "notify"> {
  readonly options: TuiOptions;
  readonly preferences: { vimMode: boolean };
  readonly session: { isBusy: boolean } | undefined;
}

/** Where the user writes. */
export class Composer {
  readonly buffer = new TextBuffer();
  readonly menu: CompletionMenu;
  readonly storage: ComposerStorage;
  private readonly vim = new Vim(this.buffer);
  private attachments: Draft["attachments"] = {};
  /** While Up and Down walk the history. The first entry is the draft that was left for it. */
  private recall: { entries: Draft[]; index: number } | undefined;
  private owner: { id: string; cwd: string } | undefined;
  private savedText = "";
  private saveTimer: NodeJS.Timeout | undefined;
  private width = 78;

  constructor(private readonly app: ComposerHost) {
    this.menu = new CompletionMenu(app, this.buffer);
    this.storage = new ComposerStorage(app.options.env);
    this.buffer.atoms = () => Object.keys(this.attachments);
  }

  get isEmpty(): boolean {
    return this.buffer.text === "";
  }

  get draft(): Draft {
    return pruned({ text: this.buffer.text, attachments: this.attachments });
  }

  set draft({ text, attachments }: Draft) {
    this.attachments = { ...attachments };
    this.buffer.set(text);
    this.menu.dismiss();
    this.saveSoon();
  }

  /** Call before switching to a new session, so that it gets a draft that was left in its folder. */
  adoptDraft(sessionId: string, cwd: string): void {
    this.withStorage(() => this.storage.adoptDraft(sessionId, cwd));
  }

  /** Saves the draft for the session that had it, and takes up the next one's. */
  switchTo(session: { id: string; cwd: string }): void {
    this.save();
    const typedEarly = this.owner ? emptyDraft : this.draft;
    this.owner = session;
    this.recall = undefined;
    this.draft = emptyDraft;
    this.withStorage(() => (this.draft = this.storage.draftOf(session.id)));
    this.savedText = this.buffer.text;
    if (typedEarly.text) this.restore(typedEarly);
  }

  /** Empties the composer into the history. */
  take(): Draft {
    const { draft } = this;
    [this.draft, this.recall] = [emptyDraft, undefined];
    this.vim.reset();
    this.withStorage((cwd) => this.storage.remember(draft, cwd));
    return draft;
  }

  /** Makes a text that was typed elsewhere the latest entry of the history. */
  remember(text: string): void {
    this.withStorage((cwd) => this.storage.remember({ text, attachments: {} }, cwd));
  }

  /** Puts a draft back, before anything that was typed since. */
  restore({ text, attachments }: Draft): void {
    const since = expandedText(this.draft);
    this.draft = { text: since ? `${text}\n${since}` : text, attachments };
  }

  /** Like `restore`, for a prompt that the daemon had. */
  restoreInput(input: InputPart[]): void {
    if (!this.isEmpty) this.buffer.set(`\n${this.buffer.text}`, 0);
    for (const part of input) {
      if (part.type === "text") this.paste(part.text);
      if (part.type === "context") this.attach(labelWords.context, part);
    }
    const labels = imageLabelsIn(this.buffer.text).filter((label) => !this.attachments[label]);
    for (const part of input.filter(({ type }) => type === "image")) {
      const label = labels.shift();
      if (label) this.attachments[label] = part;
      else this.attach(labelWords.image, part);
    }
  }

  /** Inserts a label such as `[Image #1]`, which stands for `part` until the prompt is sent. */
  attach(kind: string, part: InputPart, detail?: string): void {
    const taken = Object.keys(this.attachments).map((each) => Number(/#(\d+)/.exec(each)?.[1]));
    const label = `[${kind} #${Math.max(0, ...taken) + 1}${detail ? `: ${detail}` : ""}]`;
    this.attachments[label] = part;
    this.insert(label);
  }

  insert(text: string): void {
    this.buffer.insert(text);
    this.menu.dismiss();
    this.saveSoon();
  }

  save(): void {
    clearTimeout(this.saveTimer);
    // A draft survives a walk through the history.
    const [{ owner }, draft] = [this, this.recall?.entries[0] ?? this.draft];
    if (!owner || draft.text === this.savedText) return;
    this.savedText = draft.text;
    this.withStorage(() => this.storage.saveDraft(owner.id, owner.cwd, draft));
  }

  /** The keys that the menu and vim take before any binding does. */
  claims(key: Key): boolean {
    const usesVim =
      this.app.preferences.vimMode &&
      !(this.isEmpty && key.name === "escape" && this.app.session?.isBusy);
    // With nothing to edit, these open their menus in normal mode too.
    if (this.isEmpty && /^[/!?]$/.test(key.name)) this.vim.reset();
    const isUsed = this.menu.onKey(key) || (usesVim && this.vim.onKey(key));
    if (isUsed) this.saveSoon();
    if (isUsed && this.vim.mode === "normal") this.menu.dismiss();
    return isUsed;
  }

  /** Returns whether the key was used. */
  onKey(key: Key): boolean {
    const { buffer } = this;
    const step = stepOf(key);
    if (step) {
      if (!moveByRow(buffer, this.width, step > 0 ? 1 : -1)) this.walkHistory(-step);
      return true;
    }
    const before = buffer.text;
    if (key.name === "paste") this.paste(key.text ?? "");
    else if (NEWLINE_KEYS.has(key.name)) buffer.insert("\n");
    else if (key.name === "enter" && buffer.text[buffer.cursor - 1] === "\\")
      buffer.replace(buffer.cursor - 1, buffer.cursor, "\n");
    else if (!applyReadlineKey(buffer, key)) return false;
    if (buffer.text !== before) this.recall = undefined;
    this.menu.update();
    this.saveSoon();
    return true;
  }

  /** The text between two rules. `size.height` is for the text alone. */
  rows(size: Size): Line[] {
    this.width = size.width - 2;
    const isShell = this.buffer.text.startsWith("!");
    const isNormal = this.app.preferences.vimMode && this.vim.mode === "normal";
    const label = isNormal
      ? [muted(texts.vimNormal())]
      : isShell
        ? [span(texts.shellCommand(), { color: "warning" })]
        : [];
    const color = isShell ? "warning" : "faint";
    const placeholder = this.app.session?.isBusy ? texts.placeholderBusy() : texts.placeholder();
    const text = this.isEmpty
      ? [[caret, faint(placeholder)]]
      : bufferRows(this.buffer, this.width, size.height);
    return [
      rule(size.width, label, color),
      ...hang([span("› ", { color: isShell ? "warning" : "accent" })], text),
      rule(size.width, [], color),
    ];
  }

  private paste(text: string): void {
    const lines = text.trimEnd().split("\n").length;
    if (lines <= MAX_INLINE_PASTE.lines && text.length <= MAX_INLINE_PASTE.length)
      return this.insert(text);
    this.attach(
      texts.pasted(),
      { type: "text", text },
      lines > 1 ? amounts.lines({ count: lines }) : texts.characters({ count: text.length }),
    );
  }

  private walkHistory(step: number): void {
    this.withStorage((cwd) => {
      const recall = this.recall ?? {
        entries: [this.draft, ...this.storage.historyOf(cwd)],
        index: 0,
      };
      const entry = recall.entries[recall.index + step];
      if (!entry) return;
      recall.index += step;
      [this.draft, this.recall] = [entry, recall.index > 0 ? recall : undefined];
    });
  }

  private saveSoon(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => this.save(), SAVE_DELAY_MS).unref();
  }

  /** A full or read-only disk must not keep a prompt from being sent. */
  private withStorage(use: (cwd: string) => unknown): void {
    try {
      use(this.app.folderParams.cwd);
    } catch (error) {
      this.app.notify(texts.notKept({ cause: messageOf(error) }), "warning");
    }
  }
}
