// Changes the user's TOML files as an editor would: comments, layout, encoding and links survive.
import { isDeepStrictEqual } from "node:util";
import { OrcaError } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import { oneAtATime } from "../base/async.ts";
import { encodeLike } from "../base/encoding.ts";
import { readSmallFile } from "../base/files.ts";
import { phraseOf } from "../base/phrases.ts";
import { realPathOf } from "../base/real-path.ts";
import { replaceFile } from "../base/replace-file.ts";
import { decodeText } from "../base/text.ts";
import { checkValues, dropUnknownKeys } from "./check.ts";
import { userConfigPathOf } from "./load.ts";
import type { ConfigFile } from "./schema.ts";
import { plain, rewriteToml } from "./toml-text.ts";
import { type Table, configError, parseToml } from "./toml.ts";

/** `change` alters the parsed file in place. Nothing is written if it throws or alters nothing. */
export function editToml<Value>(path: string, change: (file: Table) => Value): Promise<Value> {
  const realPath = realPathOf(path);
  return oneAtATime(realPath, async () => {
    const bytes = readSmallFile(path);
    const text = bytes ? decodeText(bytes) : "";
    const before = plain(parseToml(path, text));
    const file = plain(before);
    const value = change(file);
    if (isDeepStrictEqual(plain(file), before)) return value;
    try {
      if (bytes && !encodeLike(bytes, text).equals(bytes))
        throw new OrcaError(configMessages.notUtf8());
      const content = encodeLike(bytes ?? Buffer.alloc(0), await rewriteToml(text, file));
      await replaceFile(realPath, content, bytes ? undefined : 0o600);
    } catch (error) {
      throw configError(configMessages.cannotChange({ path, cause: phraseOf(error) }));
    }
    return value;
  });
}

function faultIn(path: string, file: Table): unknown {
  const known = plain(file);
  dropUnknownKeys(known);
  try {
    checkValues(path, known);
  } catch (error) {
    return error;
  }
  return undefined;
}

/**
 * Changes the user's config.toml, as in `editUserConfig(home, (file) => (file.mcp_servers ??= []).push(server))`.
 * A change that would break the file is refused; one to a file that is broken already may mend it.
 */
export function editUserConfig<Value>(
  home: string,
  change: (file: ConfigFile) => Value,
): Promise<Value> {
  const path = userConfigPathOf(home);
  return editToml(path, (file) => {
    const faultBefore = faultIn(path, file);
    const value = change(file);
    const fault = faultIn(path, file);
    if (fault && !faultBefore) throw fault;
    return value;
  });
}
