import { TomlError, parse } from "smol-toml";
import { ErrorCode, OrcaError, isObject } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import { readTextFile } from "../base/files.ts";
import type { Phrase } from "../base/phrases.ts";

export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  isObject(value) && !(value instanceof Date);

export const configError = (message: Phrase) => new OrcaError(message, ErrorCode.config);

export function parseToml(path: string, text: string): Table {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold a key.
    const reason = error.message.split("\n", 1)[0]?.replace("Invalid TOML document: ", "") ?? "";
    const isPasted = /[\u00A0\u2018\u2019\u201C\u201D]/.test(
      text.split("\n")[error.line - 1] ?? "",
    );
    const fault = isPasted ? configMessages.pastedCharacter({ reason }) : reason;
    throw configError(configMessages.atLine({ path, line: error.line, fault }));
  }
}

/** A missing file reads as an empty one. A CR would stay in a command of several lines, and break it. */
export const readToml = (path: string, maxBytes?: number): Table =>
  parseToml(path, (readTextFile(path, maxBytes) ?? "").replaceAll("\r\n", "\n"));
