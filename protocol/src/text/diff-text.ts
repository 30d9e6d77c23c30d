import type { FileDiff } from "../wire/methods/changes.ts";

/** The files of `changes/diff` as one unified diff. */
export const textOfDiff = (files: FileDiff[]): string =>
  files.map(({ header, hunks }) => header + hunks.map(({ text }) => text).join("")).join("");

/** Its number in the new file. A hunk's header counts from its context. */
export const firstChangedLine = (hunk: string): number =>
  Number(/\+(\d+)/.exec(hunk)?.[1]) + hunk.slice(0, hunk.search(/\n[+-]/)).split("\n").length - 1;
