import type { FileDiff } from "../wire/methods/changes.ts";

/** The files of `changes/diff` as one unified diff. */
export const textOfDiff = (files: FileDiff[]): string =>
  files.map(({ header, hunks }) => header + hunks.map(({ text }) => text).join("")).join("");
