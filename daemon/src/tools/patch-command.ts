// OpenAI's models also send a patch as a shell command. No such program exists: it is the tool.
import { isAbsolute } from "node:path";
import { ToolError } from "../base/tool-error.ts";
import type { Arguments } from "./foreign-names.ts";

export const PATCH_START = "*** Begin Patch";
const PATCH_END = "*** End Patch";

export interface Step {
  name: "bash" | "apply_patch";
  args: Arguments;
}

const THEN = String.raw` *(?:&&|;|\r?\n)\s*`;
const SET = String.raw`(?:set +-[-\w ]+?${THEN})*`;
const CD = String.raw`(?:cd +(?:'(?<single>[^']*)'|"(?<double>[^"$]*)"|(?<bare>[^\s'"$;&|]+))${THEN})?`;
const HERE_DOCUMENT = String.raw`<<-? *\\?['"]?(?<mark>\w+)['"]? *(?:(?:&&|;) *(?<next>.*))?\r?\n`;
/** What holds for every step, though each has a shell of its own. */
const prelude = new RegExp(String.raw`^\s*${SET}${CD}${SET}`);
const patchCommand = /(?<=(?:^|[\n;&|])[ \t]*)apply_?patch *(?:<<.*\s*|['"]\s*)$/;
const opening = new RegExp(String.raw`^apply_?patch *(?:${HERE_DOCUMENT}| ')\s*$`);
/** These would bear on the steps after them. */
const changesShell =
  /(?:^|[;&|{]|\b(?:then|do|else) )[ \t]*(?:(?:cd|pushd|popd|export|unset|declare|source|\.|set|shopt|umask|trap|exec|exit|function)(?![^\s;])|\w+(?:=| *\(\)))/m;
const leavesCommandOpen = /(?:\||(?<!&)&|\\)$/;
const fileHeader = /^(\*\*\* (?:(?:Add|Update|Delete) File|Move to):[ \t]*)(?![/~\s])/gm;

const endsInHereDocument = (script: string) =>
  [...script.matchAll(/(?<!<)<<-? *\\?['"]?([a-z_]\w*)/gi)].some(
    ({ 1: mark, index }) => !new RegExp(`\n\t*${mark}\r?\n`).test(script.slice(index)),
  );

const unclear = () =>
  new ToolError(
    `Nothing ran. Call the tool apply_patch with input set to the whole patch, through "${PATCH_END}", and run other commands in calls of their own.`,
  );

/** Parts `text` into the patch that it starts with, and the commands after that. */
function endOfPatch(text: string, mark: string | undefined) {
  const closing = mark ? String.raw`\s+${mark}[ \t]*(?:\r?\n|$)` : String.raw`\s*'(?:${THEN}| *$)`;
  const found = new RegExp(String.raw`(?<=\*\*\* End Patch)${closing}`).exec(text);
  const patch = text.slice(0, found?.index);
  if (!found || (!mark && patch.includes("'"))) throw unclear();
  return { patch, rest: text.slice(found.index + found[0].length) };
}

/** If this `bash` call applies a patch: its commands and patches, in order, as calls of their own. */
export function stepsOfCommand(args: Arguments): Step[] | undefined {
  const script = String(args.command);
  const start = script.indexOf(PATCH_START);
  if (start < 0) return undefined;
  const invocation = patchCommand.exec(script.slice(Math.max(0, start - 1000), start))?.[0];
  if (!invocation) return undefined;
  const head = script.slice(0, start - invocation.length);
  // It is only text in a file that the command writes.
  if (endsInHereDocument(head)) return undefined;

  const lead = prelude.exec(head);
  const shared = lead?.[0] ?? "";
  const before = head.slice(shared.length).trim();
  const parts = opening.exec(invocation)?.groups;
  if (!parts || changesShell.test(before) || leavesCommandOpen.test(before)) throw unclear();
  const { patch, rest } = endOfPatch(script.slice(start), parts.mark);

  const cd = lead?.groups?.single ?? lead?.groups?.double ?? lead?.groups?.bare ?? "";
  const folders = isAbsolute(cd) || cd.startsWith("~") ? [cd] : [args.workdir, cd];
  const prefix = folders.map((folder) => (folder ? `${folder as string}/` : "")).join("");
  const stepsOf = (commands: string): Step[] => {
    const own = { ...args, command: shared + commands };
    return commands ? (stepsOfCommand(own) ?? [{ name: "bash", args: own }]) : [];
  };
  return [
    ...stepsOf(before.replace(/&&$/, "").trim()),
    { name: "apply_patch", args: { input: patch.replaceAll(fileHeader, (each) => each + prefix) } },
    ...stepsOf(`${parts.next ?? ""}\n${rest}`.trim()),
  ];
}
