// auth.json: saved keys, by the name of the variable that each stands in for.
import { join } from "node:path";
import { readTextFile } from "../base/files.ts";
import { configError, isTable } from "./toml.ts";

export const authPathOf = (home: string) => join(home, "auth.json");

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined; // The parser's message would quote the key.
  }
}

export function readSavedKeys(home: string): Record<string, string> {
  const path = authPathOf(home);
  const keys = parseJson(readTextFile(path)?.trim() || "{}");
  if (!isTable(keys) || Object.values(keys).some((key) => typeof key !== "string")) {
    throw configError(
      `${path} must be JSON like {"DEEPSEEK_API_KEY": "..."}. Fix it, or delete it and run \`orca login\`.`,
    );
  }
  return keys as Record<string, string>;
}
