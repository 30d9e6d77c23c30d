// Splits the text of a stream into thought, answer and calls, for a server that does not do so itself.
import { Quoting } from "./quoting.ts";
import { CALL_STEMS, startsCall } from "./written-calls.ts";

const OPEN = "<think>";
const CLOSE = "</think>";
/** A tag is judged by this much text and no more, so that it does not matter where chunks end. */
const stems = [
  ...[OPEN, CLOSE].map((stem) => ({ stem, reach: stem.length + 1 })),
  ...CALL_STEMS.map((stem) => ({ stem, reach: 96 })),
];
/** The end of a line on which a tag would be a word of the sentence. */
const MID_SENTENCE = /[\p{L}\d,:] $|["'“‘(*]$/u;

interface Sink {
  thought(text: string): void;
  answer(text: string): void;
  /** All that was given so far was judged wrongly, and is given again. */
  restart(): void;
}

/** `untagged` is a thought whose `<think>` is taken to be in the prompt. */
type Place = "answer" | "thought" | "untagged";

/** One reading of the text, from its start. */
class Reading {
  /** Everything from the first call on. */
  markup: string | undefined;
  /** The answer came to a `</think>` that closes nothing, so it was thought. */
  isMistaken = false;
  quoting = new Quoting();
  private held = "";
  private lastOfThought = "";
  /** Nothing but white space and tagged thought has come. */
  private isAtStart = true;
  /** White space at the start, which is dropped if a thought follows it. */
  private leading = "";
  private isAfterTag = false;
  private hasSeenTag = false;

  constructor(
    private readonly sink: Sink,
    public place: Place,
  ) {}

  push(more: string, isLast = false): void {
    if (this.markup !== undefined) return void (this.markup += more);
    const text = this.held + more;
    this.held = "";
    let from = 0;
    for (let at = -1; (at = text.indexOf("<", at + 1)) >= 0;) {
      const known = stems.find(({ stem }) => stem.startsWith(text.slice(at, at + stem.length)));
      if (!known) continue;
      this.give(text.slice(from, at));
      from = at;
      const ahead = text.slice(at, at + known.reach);
      if (ahead.length < known.reach && !isLast) return void (this.held = ahead);
      const next = ahead.slice(known.stem.length);
      if (ahead.startsWith(OPEN) && this.opens(next)) {
        this.enter("thought");
        from += OPEN.length;
      } else if (ahead.startsWith(CLOSE) && this.closes(next)) {
        if (this.place === "answer" && !this.isAtStart) return void (this.isMistaken = true);
        this.enter("answer");
        from += CLOSE.length;
      } else if (this.place === "answer" && startsCall(ahead) && !this.quoting.isQuoted) {
        return void (this.markup = text.slice(at));
      }
    }
    this.give(text.slice(from));
    if (isLast && this.leading) this.sink.answer(this.leading);
  }

  private get isMidSentence(): boolean {
    return MID_SENTENCE.test(this.quoting.line.slice(-2));
  }

  private opens(next: string): boolean {
    if (this.place === "thought") return false;
    this.hasSeenTag = true;
    if (this.isAtStart) return true;
    return this.place === "answer" && next !== " " && !this.isMidSentence && !this.quoting.isQuoted;
  }

  private closes(next: string): boolean {
    if (this.place === "thought") return this.lastOfThought !== "`" || next !== "`";
    if (this.isAtStart) return true;
    return !this.hasSeenTag && (next === "\n" || !this.isMidSentence) && !this.quoting.isQuoted;
  }

  private enter(place: Place): void {
    if (this.place === "untagged") [this.quoting, this.isAtStart] = [new Quoting(), true];
    [this.place, this.leading] = [place, ""];
    this.isAfterTag = this.hasSeenTag = true;
  }

  private give(piece: string): void {
    const text = this.isAfterTag ? piece.trimStart() : piece;
    if (!text) return;
    this.isAfterTag = false;
    if (this.place === "thought") {
      this.lastOfThought = text.slice(-1);
      return this.sink.thought(text);
    }
    if (this.isAtStart && !text.trim()) return void (this.leading += text);
    const words = this.leading + text;
    [this.leading, this.isAtStart] = ["", false];
    this.quoting.add(words);
    if (this.place === "answer") this.sink.answer(words);
    else this.sink.thought(words);
  }
}

export class Splitter {
  private reading: Reading;
  private whole = "";

  /**
   * Some templates end the prompt with `<think>`, and the stream shows that only when the thought
   * is over. `beginsInThought` is a guess at it until then, and the finding after `end`.
   */
  constructor(
    private readonly sink: Sink,
    public beginsInThought: boolean,
  ) {
    this.reading = new Reading(sink, beginsInThought ? "untagged" : "answer");
  }

  /** The text from the first call on, none of which goes to the sink. */
  get markup(): string | undefined {
    return this.reading.markup;
  }

  /** Whether the text is now in a call, a code block or a table. */
  get isInData(): boolean {
    const { markup, quoting } = this.reading;
    return markup !== undefined || quoting.isInFence || quoting.isInTable;
  }

  push(text: string): void {
    this.whole += text;
    this.reading.push(text);
    if (this.reading.isMistaken) this.readAgain(true);
  }

  /** `wasCut` if the model had more to say. */
  end(wasCut: boolean): void {
    this.reading.push("", true);
    const { isMistaken, place } = this.reading;
    const wasAnswer = place === "untagged" && !wasCut && this.whole !== "";
    if (!isMistaken && !wasAnswer) return;
    this.readAgain(isMistaken);
    this.reading.push("", true);
  }

  private readAgain(beginsInThought: boolean): void {
    this.beginsInThought = beginsInThought;
    this.sink.restart();
    this.reading = new Reading(this.sink, beginsInThought ? "untagged" : "answer");
    this.reading.push(this.whole);
  }
}
