import { optional, text } from "../schema.ts";
import { Environment } from "../shapes.ts";

/** The parameters of a method that is about a folder. */
export const folderParams = { cwd: text(), env: optional(Environment) };
