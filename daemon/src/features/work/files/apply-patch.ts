import { lstat, readlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import Type, { type Static } from "typebox";
import { OrcaError, messageOf } from "#protocol";
import { text } from "#protocol/wire/schema";
import { nameFrom } from "../../../base/real-path.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { mayHoldSecrets } from "../../../policy/secret-files.ts";
import { type TextChange, type Tool, type ToolCall, defineTool } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { editJob } from "../../../workspace/edit-jobs.ts";
import type { Patched } from "../../../workspace/hunks.ts";
import { type FilePatch, parsePatch, textOfLines } from "../../../workspace/patch-format.ts";
import { type Change, type Target, changesFiles, readTarget, refuseMasks } from "./change.ts";
import { adviceOnNoMatch, nearestIn, searchable } from "./no-match.ts";
import { nameOf, requireFileName, resolvePath } from "./paths.ts";
import { requireKnown, wholeContent } from "./write-file.ts";

const parameters = Type.Object({ input: text() });

const MAX_FILES = 500;
const MAX_LINES_NAMED = 10;

/** With real paths. What is deleted or moved is the entry itself, and never what a link leads to. */
function resolvedPatches(turn: Turn, input: string): FilePatch[] {
  const patches = parsePatch(input);
  if (patches.length > MAX_FILES)
    throw new ToolError(`A patch can change up to ${MAX_FILES} files. Split it.`);
  const entry = (path: string) =>
    join(resolvePath(turn, dirname(requireFileName(path))), basename(path));
  const deleted = new Set(
    patches.flatMap(({ kind, path }) => (kind === "delete" ? entry(path) : [])),
  );
  const real = (path: string) => {
    const target = resolvePath(turn, requireFileName(path));
    if (target === entry(path) || !deleted.has(entry(path))) return target;
    throw new ToolError(
      `${path} is a symbolic link. Delete it in one patch, and write it in the next.`,
    );
  };
  return patches.map((patch) => {
    if (patch.kind === "delete") return { ...patch, path: entry(patch.path) };
    if (patch.kind === "add" || patch.moveTo === undefined)
      return { ...patch, path: real(patch.path) };
    const [path, moveTo] = [real(patch.path), real(patch.moveTo)];
    return path === moveTo
      ? { ...patch, path, moveTo: undefined }
      : { ...patch, path: entry(patch.path), moveTo };
  });
}

const pathsOf = (patches: FilePatch[]) => [
  ...new Set(
    patches.flatMap((patch) =>
      patch.kind === "update" && patch.moveTo ? [patch.path, patch.moveTo] : patch.path,
    ),
  ),
];

function describeFailure(
  turn: Turn,
  target: Target,
  failure: Exclude<Patched, { kind: "patched" }>,
): string {
  const hunk = `Hunk ${failure.hunk} for ${target.name}`;
  if (failure.kind === "ambiguous")
    return `${hunk} fits at lines ${failure.lines.join(", ")}. Give it more context, or an @@ line.`;
  if (failure.kind === "no header")
    return `${hunk} has "@@ ${failure.header}", which is no line of that file. Quote one, or give more context.`;
  if (/\.ipynb$/i.test(target.path))
    return `${hunk} is not in the notebook's JSON. Use edit, which works on a cell's source.`;
  const { bytes, nearestLine, lineCount } = failure;
  const madeAt = failure.madeAt === undefined ? undefined : `line ${failure.madeAt}`;
  const nearest = nearestIn(bytes, nearestLine);
  const advice = adviceOnNoMatch(turn, target, { lineCount, madeAt, nearest });
  return `${hunk} does not fit: its context and "-" lines were not found, below its @@ line if it has one. ${advice}`;
}

function describeLines(lines: number[]): string {
  if (lines.length === 0) return "";
  const more = lines.length > MAX_LINES_NAMED ? ` and ${lines.length - MAX_LINES_NAMED} more` : "";
  return ` at line${lines.length > 1 ? "s" : ""} ${lines.slice(0, MAX_LINES_NAMED).join(", ")}${more}`;
}

/** The files as the parts of a patch so far leave them. Nothing is written. */
class Outcome {
  readonly changes = new Map<string, Change>();
  private readonly links = new Set<string>();

  constructor(private readonly turn: Turn) {}

  /** Returns what to tell the model. */
  async apply(patch: FilePatch): Promise<string> {
    const file = await this.fileAt(patch.path);
    const { target } = file;
    if (patch.kind === "update") return this.update(file, patch);
    if (patch.kind === "add") {
      file.bytes = await wholeContent(this.turn, target, textOfLines(patch.lines));
      Object.assign(file, { isKnown: true, movedFrom: undefined });
      return `${target.bytes ? "Replaced" : "Created"} ${target.name}.`;
    }
    if (!file.bytes) throw new ToolError(`${target.name} does not exist. Leave its deletion out.`);
    if (target.view === "stale") await requireKnown(this.turn, target);
    file.bytes = undefined;
    return `Deleted ${target.name}.`;
  }

  private async update(file: Change, { hunks, moveTo }: FilePatch & { kind: "update" }) {
    const { turn } = this;
    const { target } = file;
    if (this.links.has(target.path))
      throw new ToolError(`${target.name} is a symbolic link. Move it with a command.`);
    const isOnlyMoved = hunks.length === 0 && file.bytes;
    const before = isOnlyMoved || searchable(turn, target, file.bytes, "*** Add File");
    const result = await editJob(turn.signal, "applyHunks", before, hunks);
    if (result.kind !== "patched") throw new OrcaError(describeFailure(turn, target, result));
    file.bytes = result.bytes;
    const doubts = result.guesses
      .map(({ hunk, line }) => ` Hunk ${hunk} fits several places, and went to line ${line}.`)
      .join("");
    const where = describeLines(result.lines);
    if (moveTo === undefined) return `Edited ${target.name}${where}.${doubts}`;

    if (mayHoldSecrets(target.path) && !mayHoldSecrets(moveTo)) {
      throw new ToolError(
        `${target.name} may hold secrets, which would not be masked under that name. Move it with a command.`,
      );
    }
    const moved = await this.fileAt(moveTo);
    // What has itself been moved away is not lost.
    const isSafe = [...this.changes.values()].some(({ movedFrom }) => movedFrom === moved.target);
    if (!isSafe) await requireKnown(turn, moved.target);
    const { bytes, isKnown, movedFrom = target } = file;
    Object.assign(moved, { bytes, isKnown, movedFrom });
    Object.assign(file, { bytes: undefined, movedFrom: undefined });
    return `Moved ${target.name} to ${moved.target.name}${where && `, and edited it${where}`}.${doubts}`;
  }

  private async fileAt(path: string): Promise<Change> {
    const known = this.changes.get(path);
    if (known) return known;
    const isLink = (await lstat(path).catch(() => undefined))?.isSymbolicLink();
    if (isLink) this.links.add(path);
    const target: Target = isLink
      ? { path, name: nameOf(this.turn, path), bytes: await readlink(path, "buffer"), view: "none" }
      : await readTarget(this.turn, path);
    const change = { target, bytes: target.bytes, isKnown: target.view === "current" };
    this.changes.set(path, change);
    return change;
  }
}

async function planPatch({ turn, args, intent }: ToolCall<Static<typeof parameters>>) {
  refuseMasks(args.input);
  const patches = resolvedPatches(turn, args.input);
  // A link that was made during the wait for approval must not redirect it.
  if (pathsOf(patches).join("\0") !== intent.paths?.join("\0"))
    throw new ToolError("A path of the patch now leads somewhere else. Make the call again.");
  const outcome = new Outcome(turn);
  const summaries = [];
  try {
    for (const patch of patches) summaries.push(await outcome.apply(patch));
  } catch (error) {
    throw new ToolError(`No file was changed, so send the whole patch again. ${messageOf(error)}`);
  }
  return { changes: [...outcome.changes.values()], summary: summaries.join("\n") };
}

/** A file that is deleted, moved away or only moved in is given no text. */
function textChangesOf(turn: Turn, patch: FilePatch): TextChange[] {
  const whole = (file: string, lines: string[] = []): TextChange => {
    const path = nameFrom(turn.cwd, file);
    return { path, old_text: "", new_text: textOfLines(lines), target: path, isWhole: true };
  };
  if (patch.kind !== "update") return [whole(patch.path, patch.kind === "add" ? patch.lines : [])];
  const { path, moveTo = path, hunks } = patch;
  const edits = hunks.map(({ oldLines, newLines }) => {
    return { ...whole(moveTo, newLines), old_text: textOfLines(oldLines), isWhole: false };
  });
  return [
    ...(moveTo === path ? [] : [whole(path)]),
    ...(edits.length > 0 ? edits : [whole(moveTo)]),
  ];
}

const unlisted = defineTool({
  name: "apply_patch",
  description:
    "Add, update, move or delete files with a patch, from *** Begin Patch to *** End Patch.",
  parameters,
  intent({ input }, turn) {
    const paths = pathsOf(resolvedPatches(turn, input));
    return { action: "write", target: paths.map((path) => nameOf(turn, path)).join(", "), paths };
  },
  textChanges: ({ input }, turn) =>
    resolvedPatches(turn, input).flatMap((patch) => textChangesOf(turn, patch)),
  ...changesFiles(planPatch),
});
const listed = { ...unlisted, listed: true };

/** By the model's own name, since gateways serve OpenAI's models, and its API serves others. */
const trainedOnPatches = /(^|[/.:])((chat)?gpt-?(\d|oss)|o\d+($|[-:]))[^/]*$|codex[^/]*$/i;

export const applyPatchTool = (model: string): Tool =>
  trainedOnPatches.test(model) ? listed : unlisted;
