import { delimiter, isAbsolute, join } from "node:path";
import { kindOf } from "./files.ts";
import { isWithin, realPathOf } from "./real-path.ts";

/** Skips the folders in `untrusted`, where a command could have put a program of that name. */
export function findProgram(name: string, path = "", untrusted: string[] = []): string | undefined {
  return path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(
      (file) =>
        kindOf(file) === "file" &&
        !untrusted.some((folder) => isWithin(file, folder) || isWithin(realPathOf(file), folder)),
    );
}
