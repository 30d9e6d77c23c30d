// DeepSeek's models write calls in a markup, DSML, which some servers let through as text.

const MARKER = /<[|｜‖]{1,2}DSML[|｜‖]/g;
const MARKER_START = /<(?:[|｜‖]{1,2}(?:D(?:S(?:ML?)?)?)?)?$/;

/** Passes text on up to the first marker outside code, holding back what may be the start of one. */
export class DsmlFilter {
  hasLeaked = false;
  private held = "";
  /** Odd inside a code span or a fence, where a marker is only being quoted. */
  private backticks = 0;

  push(more: string): string {
    if (this.hasLeaked) return "";
    const text = this.held + more;
    let end = text.length;
    if (text.includes("<")) {
      const leak = [...text.matchAll(MARKER)].find(
        ({ index }) => (this.backticks + backticksIn(text.slice(0, index))) % 2 === 0,
      );
      this.hasLeaked = leak !== undefined;
      end = (leak ?? MARKER_START.exec(text))?.index ?? end;
    }
    const passed = text.slice(0, end);
    this.held = this.hasLeaked ? "" : text.slice(end);
    this.backticks += backticksIn(passed);
    return passed;
  }

  /** At the end of the stream: what was held back and proved to be no marker. */
  rest(): string {
    return this.held;
  }
}

const backticksIn = (text: string) => (text.includes("`") ? text.split("`").length - 1 : 0);
