// Around Markdown, code, diffs and images in the app.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.content", {
  copy: "Copy",
  copyCode: "Copy the code",
  copied: "Copied",
  done: "Done",
  notDone: "Not done",
  image: "Image",
  commentOn: "Comment on line {number}",
  commentOnRemoved: "Comment on removed line {number}",
  restOfLine: "Show all {count} characters",
  lineEnding: "{ending, select, crlf {CRLF} none {No line end} other {LF}}",
  moreLines: "{count, plural, one {Show # more line} other {Show more of # lines}}",
});
