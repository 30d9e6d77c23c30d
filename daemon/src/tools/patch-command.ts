// OpenAI's models also send a patch as a shell command. No such program exists: it is the tool.
import { isAbsolute } from "node:path";
import { OrcaError } from "#protocol";
import type { Arguments } from "./foreign-names.ts";

export const PATCH_START = "*** Begin Patch";
const PATCH_END = "*** End Patch";

const CD = String.raw`(?:cd +(?:'(?<single>[^']*)'|"(?<double>[^"$]*)"|(?<bare>[^\s'"$;&|]+)) *&& *)?`;
const HERE_DOCUMENT = String.raw`<<-? *\\?['"]?(?<mark>\w+)['"]? *\r?\n`;
const opening = new RegExp(String.raw`^\s*${CD}apply_?patch *(?:${HERE_DOCUMENT}| ')\s*$`);
const invoking = /(^|[;&|\n])[ \t]*apply_?patch *(<<.*\s*|['"]\s*)$/;
const fileHeader = /^(\*\*\* (?:(?:Add|Update|Delete) File|Move to):[ \t]*)(?![/~\s])/gm;

function isInHereDocument(before: string): boolean {
  const last = [...before.matchAll(/(?<!<)<<-? *\\?['"]?([A-Za-z_]\w*)/g)].at(-1);
  const lines = last && before.slice(last.index).split("\n");
  return lines !== undefined && !lines.some((line) => line.trim() === last?.[1]);
}

/** The patch, if this `bash` call applies one, with its paths as seen from the session's folder. */
export function patchInCommand({ command, workdir }: Arguments): string | undefined {
  const script = String(command);
  const start = script.indexOf(PATCH_START);
  const head = script.slice(0, start);
  const invocation = start >= 0 && invoking.exec(head.slice(-1000));
  // In another command's here-document, it is only text.
  if (!invocation || isInHereDocument(head.slice(0, head.length - invocation[0].length)))
    return undefined;
  const end = script.lastIndexOf(PATCH_END) + PATCH_END.length;
  const parts = opening.exec(head)?.groups;
  const patch = script.slice(start, end);
  const isAlone = parts && end > start && script.slice(end).trim() === (parts.mark ?? "'");
  if (!isAlone || (!parts.mark && patch.includes("'"))) {
    throw new OrcaError(
      `Nothing ran. Call the tool apply_patch with input set to the whole patch, through "${PATCH_END}", and run other commands in calls of their own.`,
    );
  }
  const cd = parts.single ?? parts.double ?? parts.bare ?? "";
  const folders = isAbsolute(cd) || cd.startsWith("~") ? [cd] : [workdir, cd];
  const prefix = folders.map((folder) => (folder ? `${folder as string}/` : "")).join("");
  return patch.replaceAll(fileHeader, (header) => header + prefix);
}
