// AGENTS.md and similar files. They open the system prompt; one that appears or changes later is a message.
import { relative, sep } from "node:path";
import { isWithin, nameFrom } from "../../../base/real-path.ts";
import { projectMayGive } from "../../../config/folders.ts";
import { foldersDownTo } from "../../../config/project-files.ts";
import { conversationOf } from "../../../context/conversation.ts";
import { defineProjection } from "../../../journal/projection.ts";
import type { Feature } from "../../../session/feature.ts";
import { folderFor } from "../../../session/folder.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Turn } from "../../../turn/turn.ts";
import { warnOnce } from "../../../turn/warn-once.ts";
import { digestOf } from "../../../workspace/file.ts";
import { InstructionReader, type Instructions, instructionFileIn } from "./reader.ts";

const HEADING =
  "# Instructions\nThe user's standing instructions. Follow them; a deeper folder's win over a higher one's.";

/** The digest of each file as the model has it. */
const given = defineProjection<Map<string, string>>({
  initial: () => new Map(),
  apply(digests, event) {
    if (event.type === "instructions.loaded") digests.set(event.payload.path, event.payload.digest);
  },
});

const isBare = (turn: Turn) => turn.journal.state.settings.bare === true;

function record(turn: Turn, { path, text }: Instructions, late: boolean): string {
  turn.journal.append("instructions.loaded", { path, digest: digestOf(text), late });
  const name = nameFrom(turn.workspace, path);
  return `<instructions file=${JSON.stringify(name)}>\n${text}\n</instructions>`;
}

function readWith(turn: Turn, read: (reader: InstructionReader) => Instructions[]): Instructions[] {
  const reader = new InstructionReader(turn);
  const files = read(reader);
  warnOnce(turn, reader.problems);
  return files;
}

function noteChanges(turn: Turn, files: Instructions[]): void {
  const digests = turn.journal.project(given);
  for (const file of files.filter(({ path, text }) => digests.get(path) !== digestOf(text))) {
    const lead = digests.has(file.path)
      ? "This file has changed. Follow this version:"
      : "Follow these too, for the files in their folder:";
    turn.note("instructions", `${lead}\n${record(turn, file, true)}`, { standsFor: file.path });
  }
}

/** The files of the folders above `path` that the model has not been given. A dependency's are not the user's. */
function nestedFiles(turn: Turn, path: string): string[] {
  const digests = turn.journal.project(given);
  return foldersDownTo(turn.workspace, path)
    .filter(
      (folder) =>
        !isWithin(turn.cwd, folder) &&
        !relative(turn.workspace, folder).split(sep).includes("node_modules"),
    )
    .flatMap((folder) => instructionFileIn(folder) ?? [])
    .filter((file) => !digests.has(file));
}

export const instructions = (home: string, sessions: Sessions): Feature => ({
  systemPrompt(turn) {
    const files = isBare(turn) ? [] : readWith(turn, (reader) => reader.atStart());
    return files.length > 0
      ? [HEADING, ...files.map((file) => record(turn, file, false))].join("\n")
      : undefined;
  },

  turnStarted(turn) {
    if (!isBare(turn) && conversationOf(turn.journal).frozen)
      noteChanges(
        turn,
        readWith(turn, (reader) => reader.atStart()),
      );
  },

  async aroundTool({ turn, intent }, run) {
    const result = await run();
    if (!projectMayGive("instructions", turn.config) || isBare(turn)) return result;
    const files = (intent.paths ?? []).flatMap((path) => nestedFiles(turn, path));
    if (files.length > 0)
      noteChanges(
        turn,
        readWith(turn, (reader) => files.flatMap((file) => reader.read(file, "project"))),
      );
    return result;
  },

  diagnose(folder) {
    const reader = new InstructionReader(folder);
    reader.atStart();
    return reader.problems.map((detail) => ({ name: "instructions", status: "warning", detail }));
  },

  methods: {
    async "instructions/list"(params, peer) {
      const reader = new InstructionReader(await folderFor(home, params, peer));
      const { journal } = params.sessionId ? sessions.get(params.sessionId) : {};
      await journal?.prepare();
      const paths = new Set([
        ...(journal?.project(given).keys() ?? []),
        ...(journal?.state.settings.bare ? [] : reader.atStart().map(({ path }) => path)),
      ]);
      return { files: [...paths].map((path) => ({ path })), problems: reader.problems };
    },
  },
});
