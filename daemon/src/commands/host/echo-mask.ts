const ASTERISK = 0x2a;
const RETURN = 0x0d;
const MAX_EXPECTED_BYTES = 64 * 1024;
// oxlint-disable-next-line no-control-regex
const keysWithoutText = /\x1b(\[[0-?]*[@-~]|O.)|[\x00-\x1f\x7f]/g;
/** What a terminal adds as it echoes Backspace or Enter. */
const editing = Buffer.from("\b \r\n");

/** Hides a terminal's echo of what a person typed, for programs that ask for a secret with echo on. */
export class EchoMask {
  private expected = Buffer.alloc(0);

  expect(keys: Buffer): void {
    const typed = Buffer.from(keys.toString().replaceAll(keysWithoutText, ""));
    this.expected = Buffer.concat([this.expected, typed]).subarray(-MAX_EXPECTED_BYTES);
  }

  /** Changes `output` in place. */
  apply(output: Buffer): void {
    if (this.expected.length === 0) return;
    // Other output may come first. A single letter could be found in anything.
    let at = this.expected.length > 3 ? Math.max(0, output.indexOf(this.expected)) : 0;
    let matched = 0;
    for (; at < output.length && matched < this.expected.length; at++) {
      const byte = output.readUInt8(at);
      if (byte === this.expected[matched]) {
        output[at] = ASTERISK;
        matched++;
      } else if (!editing.includes(byte) || (byte === RETURN && matched === 0)) {
        // The program does not echo.
        matched = this.expected.length;
      }
    }
    this.expected = this.expected.subarray(matched);
  }
}
