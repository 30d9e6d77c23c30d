// Reads instruction files and their `@include` lines, within limits of size and of reach.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { OrcaError } from "#protocol";
import { extensionMessages } from "#protocol/messages/daemon/extensions";
import { readTextFile, whyUnreadable } from "../../../base/files.ts";
import type { Phrase } from "../../../base/phrases.ts";
import { against, realPathOf } from "../../../base/real-path.ts";
import { type Source, filesIn, foldersOf, projectMayGive } from "../../../config/folders.ts";
import { foldersDownTo, instructionFileNames } from "../../../config/project-files.ts";
import { expandHome, placesOf } from "../../../policy/places.ts";
import { requireProjectText, requireUsersText } from "../../../policy/prompt-files.ts";
import type { Folder } from "../../../session/feature.ts";

const MAX_TOTAL_BYTES = 256 * 1024;
const MAX_INCLUDE_DEPTH = 5;
const MAX_FILES = 200;

export interface Instructions {
  path: string;
  text: string;
}

type Owner = Source["origin"];

export const instructionFileIn = (folder: string): string | undefined =>
  instructionFileNames.map((name) => join(folder, name)).find((path) => existsSync(path));

/** One reader gives each file once, however many links and includes lead to it. */
export class InstructionReader {
  readonly problems: Phrase[] = [];
  private readonly visited = new Set<string>();
  private bytesLeft = MAX_TOTAL_BYTES;

  constructor(private readonly folder: Folder) {}

  /** What a session starts with, from the most general to the most specific. */
  atStart(): Instructions[] {
    const { config, workspace, cwd } = this.folder;
    const below = projectMayGive("instructions", config)
      ? foldersDownTo(workspace, cwd).slice(1)
      : [];
    return [
      ...foldersOf("instructions", this.folder).flatMap(({ path, origin }) =>
        this.read(instructionFileIn(path), origin),
      ),
      ...foldersOf("rules", this.folder).flatMap((source) =>
        filesIn(source, ".md").flatMap(({ path }) => this.read(path, source.origin)),
      ),
      ...below.flatMap((path) => this.read(instructionFileIn(path), "project")),
    ];
  }

  read(path: string | undefined, owner: Owner): Instructions[] {
    const text = path && this.expand(path, owner, 0);
    return path && text ? [{ path, text }] : [];
  }

  /** The file's text with its includes in place; nothing, and a problem, if it cannot be used. */
  private expand(path: string, owner: Owner, depth: number): string {
    const realPath = realPathOf(path);
    if (this.visited.has(realPath) || this.visited.size > MAX_FILES) return "";
    this.visited.add(realPath);
    try {
      if (this.visited.size > MAX_FILES)
        throw new OrcaError(extensionMessages.tooManyInstructionFiles({ limit: MAX_FILES }));
      if (depth > MAX_INCLUDE_DEPTH)
        throw new OrcaError(extensionMessages.includesTooDeep({ limit: MAX_INCLUDE_DEPTH }));
      (owner === "user" ? requireUsersText : requireProjectText)(this.folder, realPath);
      return this.withIncludes(this.textOf(realPath), dirname(realPath), owner, depth);
    } catch (error) {
      const cause = whyUnreadable(error);
      this.problems.push(extensionMessages.instructionsSkipped({ path, cause }));
      return "";
    }
  }

  private textOf(path: string): string {
    const text = readTextFile(path, MAX_TOTAL_BYTES);
    if (text === undefined) throw new OrcaError(extensionMessages.missing());
    if (text.includes("\0")) throw new OrcaError(extensionMessages.notText());
    const bytes = Buffer.byteLength(text);
    if (bytes > this.bytesLeft)
      throw new OrcaError(
        extensionMessages.instructionsTooLarge({ limit: MAX_TOTAL_BYTES / 1024 }),
      );
    this.bytesLeft -= bytes;
    return text;
  }

  private withIncludes(text: string, base: string, owner: Owner, depth: number): string {
    let isInCode = false;
    const lines = text.split(/\r\n?|\n/).map((line) => {
      if (/^\s*(```|~~~)/.test(line)) isInCode = !isInCode;
      const path = isInCode ? undefined : this.includedBy(line.trim(), base);
      return path ? this.expand(path, owner, depth + 1) : line;
    });
    return lines.join("\n").trim();
  }

  /** A CLAUDE.md has `@PATH` lines. Such a line may also be a handle, so it needs a file of that name. */
  private includedBy(line: string, base: string): string | undefined {
    const pathOf = (name: string) => against(base, expandHome(name, placesOf(this.folder).home));
    const name = /^@include\s+(["']?)(.+)\1$/.exec(line)?.[2];
    if (name) return pathOf(name);
    const path = /^@\S+\.\w+$/.test(line) ? pathOf(line.slice(1)) : undefined;
    return path && existsSync(path) ? path : undefined;
  }
}
