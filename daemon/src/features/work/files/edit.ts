import { setImmediate as yieldToOthers } from "node:timers/promises";
import Type, { type Static } from "typebox";
import { OrcaError, messageOf } from "#protocol";
import { count, flag, optional, text } from "#protocol/wire/schema";
import { ToolError } from "../../../base/tool-error.ts";
import { type TextChange, type ToolCall, defineTool } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { editJob } from "../../../workspace/edit-jobs.ts";
import { type NotebookSource, notebookSourceOf } from "../../../workspace/notebook-source.ts";
import type { Edit, Spliced } from "../../../workspace/splice.ts";
import { type Target, changesFiles, readTarget, refuseMasks } from "./change.ts";
import { adviceOnNoMatch, nearestIn, searchable } from "./no-match.ts";
import { authorisedPath, pathIntent, requireFileName } from "./paths.ts";
import { isBlank, wholeContent } from "./write-file.ts";

const parameters = Type.Object({
  path: text(),
  old_text: optional(text()),
  new_text: optional(text()),
  replace_all: optional(flag()),
  expected_replacements: optional(count()),
  edits: optional(
    Type.Array(Type.Object({ old_text: text(), new_text: text(), replace_all: optional(flag()) })),
  ),
});
type Args = Static<typeof parameters>;

const remarksByFit = {
  exact: "",
  "look-alike":
    " old_text differed in its kind of spaces, quotes, dashes or accents; the file's own were kept.",
  whitespace: " old_text differed in whitespace; the file's own was kept.",
};

/** With `times`, it fails unless its old text occurs just that often. */
type CountedEdit = Edit & { times?: number };

function editsOf(args: Args): CountedEdit[] {
  const { old_text, new_text, replace_all, expected_replacements: expected = 0, edits = [] } = args;
  // A 0 or a 1 is what a model fills in without meaning it.
  const times = expected > 1 ? expected : undefined;
  const all = [...edits];
  // Some models fill in every parameter, with nothing or with a copy of an edit in the list.
  const isFiller =
    (edits.length > 0 && !old_text && !new_text) ||
    edits.some((edit) => edit.old_text === old_text && edit.new_text === new_text);
  if (!isFiller) {
    if (old_text === undefined || new_text === undefined)
      throw new ToolError("Give both old_text and new_text, or a list of such pairs in edits.");
    all.unshift({ old_text, new_text });
  }
  return all.map((edit) => ({
    oldText: edit.old_text,
    newText: edit.new_text,
    replaceAll: times !== undefined || (edit.replace_all ?? replace_all),
    times,
  }));
}

/** In a notebook, an edit is meant for a cell's source, unless it fits none and quotes JSON. */
async function spliceFile(turn: Turn, path: string, bytes: Buffer, edit: Edit) {
  const splice = (source: Buffer) => editJob(turn.signal, "splice", source, edit);
  const notebook = /\.ipynb$/i.test(path) ? await notebookSourceOf(bytes) : undefined;
  if (!notebook) return { result: await splice(bytes) };
  const result = await splice(notebook.bytes);
  const quotesJson = result.kind === "missed" && /"\s*:|\\n"/.test(edit.oldText);
  const inJson = quotesJson ? await splice(bytes) : undefined;
  return inJson && inJson.kind !== "missed" ? { result: inJson } : { result, notebook };
}

function placeOf(line: number, notebook?: NotebookSource): string {
  const place = notebook?.locate(line);
  return place ? `line ${place.line} of cell ${place.cell}` : `line ${line}`;
}

function describeSeveral(
  { count: matches, lines, fit }: Spliced & { kind: "ambiguous" },
  name: string,
  notebook?: NotebookSource,
): string {
  const places = notebook
    ? lines.map((line) => placeOf(line, notebook)).join(", ")
    : `lines ${lines.join(", ")}`;
  const advice =
    fit === "exact"
      ? "Quote more of the text around one, or set replace_all"
      : "None matches exactly, as replace_all needs. Quote more of the text around each";
  return `old_text matches ${matches} places in ${name}, at ${places}. ${advice}.`;
}

/** Makes one edit in `before`, which is the file as the edits ahead of it left it. */
async function makeEdit(turn: Turn, target: Target, before: Buffer | undefined, edit: CountedEdit) {
  const { path, name } = target;
  const { oldText, newText, times } = edit;
  refuseMasks(newText);
  if (oldText === "") {
    if (!isBlank(before)) {
      throw new ToolError(
        `old_text is empty, and ${name} is not. To add text, quote the line beside it in both old_text and new_text. To replace the file, use write_file.`,
      );
    }
    const bytes = await wholeContent(turn, { ...target, bytes: before }, newText);
    return { bytes, summary: `${before ? "Filled" : "Created"} ${name} (${bytes.length} bytes).` };
  }
  const bytes = searchable(turn, target, before, "write_file");
  const { result, notebook } = await spliceFile(turn, path, bytes, edit);
  if (result.kind === "ambiguous") throw new OrcaError(describeSeveral(result, name, notebook));
  const madeAt = result.madeAt === undefined ? undefined : placeOf(result.madeAt, notebook);
  if (result.kind === "missed") {
    const cell =
      result.nearestLine === undefined ? undefined : notebook?.locate(result.nearestLine);
    const nearest = cell
      ? { text: cell.source, line: cell.line, heading: `, in cell ${cell.cell}` }
      : nearestIn(bytes, result.nearestLine);
    const lineCount = oldText.split("\n").length;
    const advice = adviceOnNoMatch(turn, target, { lineCount, madeAt, nearest });
    const where = notebook ? `the source of any one cell of ${name}` : name;
    throw new ToolError(`old_text was not found in ${where}. ${advice}`);
  }
  const { count: made, line, fit } = result;
  const where = made === 1 ? `at ${placeOf(line, notebook)}` : `in ${made} places`;
  if (times && made !== times) {
    throw new ToolError(
      `old_text occurs ${where} of ${name}, and you expected it in ${times}. Look at each with grep, or correct the number.`,
    );
  }
  const doubt = madeAt ? ` new_text was already at ${madeAt}: check that it is not doubled.` : "";
  return {
    bytes: notebook?.save(result.bytes) ?? result.bytes,
    summary: `Edited ${name} ${where}.${remarksByFit[fit]}${doubt}`,
  };
}

async function planEdits(call: ToolCall<Args>) {
  const { turn, args } = call;
  const edits = editsOf(args);
  const target = await readTarget(turn, authorisedPath(call));
  let { bytes } = target;
  const summaries = [];
  for (const [index, edit] of edits.entries()) {
    if (bytes && edit.oldText === edit.newText) continue;
    const made = await makeEdit(turn, target, bytes, edit).catch((error: unknown) => {
      if (edits.length === 1) throw error;
      const order = index > 0 ? " Each works on the text that those before it leave." : "";
      throw new ToolError(
        `Edit ${index + 1} of ${edits.length} failed, so none was made: send them all again.${order} ${messageOf(error)}`,
      );
    });
    ({ bytes } = made);
    summaries.push(made.summary);
    await yieldToOthers();
  }
  if (summaries.length === 0)
    throw new ToolError("old_text and new_text are the same. Put the changed text in new_text.");
  const isKnown = target.view === "current" || isBlank(target.bytes);
  return { changes: [{ target, bytes, isKnown }], summary: summaries.join("\n") };
}

function intentOf(args: Args, turn: Turn) {
  const intent = pathIntent("write", turn, requireFileName(args.path));
  const creates = editsOf(args).some(({ oldText }) => oldText === "");
  return creates ? { ...intent, actsAs: "write_file" } : intent;
}

function textChanges(args: Args, turn: Turn): TextChange[] {
  const { target } = intentOf(args, turn);
  return editsOf(args).map(({ oldText, newText, replaceAll }) => ({
    path: args.path,
    old_text: oldText,
    new_text: newText,
    replace_all: replaceAll,
    target,
    isWhole: oldText === "",
  }));
}

function withTextChanges({ expected_replacements }: Args, changes: TextChange[]): Args | undefined {
  const [path, otherPath] = new Set(changes.map((change) => change.path));
  if (path === undefined || otherPath !== undefined) return undefined;
  const edits = changes.map(({ old_text, new_text, replace_all = false }) => {
    return { old_text, new_text, ...(replace_all && { replace_all }) };
  });
  const isCounted = expected_replacements && edits.every((edit) => edit.replace_all);
  return {
    path,
    ...(edits.length > 1 ? { edits } : edits[0]),
    ...(isCounted && { expected_replacements }),
  };
}

export const editTool = defineTool({
  name: "edit",
  description:
    "Replace old_text, which must occur once unless replace_all, with new_text. Or give several edits.",
  parameters,
  listed: true,
  intent: intentOf,
  textChanges,
  withTextChanges,
  ...changesFiles(planEdits),
});
