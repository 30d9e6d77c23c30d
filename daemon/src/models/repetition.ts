// Notices a stream that says the same thing over and over, by looking at its end now and then.

/** How many characters must be nothing but repeats. A file or a table may well hold many equal lines. */
const WINDOWS = { prose: 16_000, data: 56_000 };
const MIN_REPEATS = 4;
const CHECK_EVERY = 2000;
const PROBE_LENGTH = 200;

/** The length of the shortest text that, repeated, gives all of `text`. Linear, as in Knuth-Morris-Pratt. */
function periodOf(text: string): number {
  const borders = new Int32Array(text.length);
  let border = 0;
  for (let at = 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    while (border > 0 && code !== text.charCodeAt(border)) border = borders[border - 1] ?? 0;
    if (code === text.charCodeAt(border)) border++;
    borders[at] = border;
  }
  return text.length - border;
}

function isAllRepeats(text: string): boolean {
  const longest = text.length / MIN_REPEATS;
  // Nearly every stream is cleared here, by one native search.
  if (!text.slice(-longest - PROBE_LENGTH, -1).includes(text.slice(-PROBE_LENGTH))) return false;
  return periodOf(text) <= longest;
}

export class RepetitionWatch {
  private tail = "";
  private unchecked = 0;
  private window = WINDOWS.prose;
  private findings = 0;

  add(text: string, kind: keyof typeof WINDOWS): void {
    this.tail += text;
    this.unchecked += text.length;
    this.window = WINDOWS[kind];
  }

  /** True at the second finding in a row: a server may send a long file whole, and then stop. */
  isLooping(): boolean {
    if (this.unchecked < CHECK_EVERY) return false;
    this.unchecked = 0;
    this.tail = this.tail.slice(-WINDOWS.data);
    const { tail, window } = this;
    const isFound = tail.length >= window && isAllRepeats(tail.slice(-window));
    this.findings = isFound ? this.findings + 1 : 0;
    return this.findings > 1;
  }
}
