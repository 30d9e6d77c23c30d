import { kindOf } from "./files.ts";
import { ancestorsOf } from "./repository.ts";

/** The folder itself or, once it has been renamed or deleted, the nearest one above it. */
export const nearestFolder = (path: string): string =>
  ancestorsOf(path).find((folder) => kindOf(folder) === "folder") ?? path;
