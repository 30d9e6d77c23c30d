// auth.json: saved keys, by the name of the variable that each stands in for.
import { join } from "node:path";
import { jsonOrNothing } from "#protocol";
import { oneAtATime } from "../base/async.ts";
import { readTextFile } from "../base/files.ts";
import { realPathOf } from "../base/real-path.ts";
import { replaceFile } from "../base/replace-file.ts";
import { configError, isTable } from "./toml.ts";

export const authPathOf = (home: string) => join(home, "auth.json");

export function readSavedKeys(home: string): Record<string, string> {
  const path = authPathOf(home);
  const keys = jsonOrNothing(readTextFile(path)?.trim() || "{}");
  if (!isTable(keys) || Object.values(keys).some((key) => typeof key !== "string")) {
    throw configError(
      `${path} must be JSON like {"DEEPSEEK_API_KEY": "..."}. Fix it, or delete it and run \`orca login\`.`,
    );
  }
  return keys as Record<string, string>;
}

/** An undefined key removes the saved one. */
export function saveKey(home: string, variable: string, key: string | undefined): Promise<void> {
  const path = realPathOf(authPathOf(home));
  return oneAtATime(path, () => {
    const json = JSON.stringify({ ...readSavedKeys(home), [variable]: key }, null, 2);
    return replaceFile(path, Buffer.from(`${json}\n`), 0o600);
  });
}
