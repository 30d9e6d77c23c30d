import { messageOf } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import { readTextFile } from "../base/files.ts";
import { configError } from "./toml.ts";

/** A JSON file that a user wrote, or undefined if there is none. An empty one is an empty object. */
export function readJson(path: string, maxBytes?: number): unknown {
  const text = readTextFile(path, maxBytes);
  try {
    return text === undefined ? undefined : JSON.parse(text.trim() ? text : "{}");
  } catch (error) {
    // The parser's own message may quote a token.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position && text?.slice(0, Number(position)).split("\n").length;
    const fault = configMessages.notJson();
    throw configError(
      line
        ? configMessages.atLine({ path, line, fault })
        : configMessages.inSource({ source: path, fault }),
    );
  }
}
