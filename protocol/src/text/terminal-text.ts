// oxlint-disable no-control-regex

/** As in ECMA-48: a control sequence, an operating system command, or a short escape. */
const escapeSequences =
  /(?:\u001b\[|\u009b)[0-?]*[ -/]*[@-~]|(?:\u001b\]|\u009d)[^\u0007\u001b\u009c\u009d\n]*(?:\u0007|\u001b\\|\u009c)|\u001b[!-/]*[0-~]/g;
const controlCharacters = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Text from a model, a tool or a file, with nothing left in it that a terminal would obey. */
export const inert = (text: string): string =>
  text.replaceAll(escapeSequences, "").replaceAll(controlCharacters, "");

/** Like {@link inert}, but shows what it would drop: for text that the user is asked to approve. */
export const withVisibleControls = (text: string): string =>
  text.replaceAll(controlCharacters, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);

export function oneLine(text: string, maxLength = Infinity): string {
  const line = inert(text).replaceAll(/\s+/g, " ").trim();
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).toWellFormed()}…` : line;
}
