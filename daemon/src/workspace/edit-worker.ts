// The work on a file's text whose time grows with the file, and the thread that does it for a large one.
import { serveJobs } from "../base/worker.ts";
import { diffOf } from "./diff.ts";
import { applyHunks } from "./hunks.ts";
import { outlineOf } from "./outline.ts";
import { splice } from "./splice.ts";
import { newSyntaxError } from "./syntax.ts";

export const jobs = { applyHunks, diffOf, newSyntaxError, outlineOf, splice };

export const main = serveJobs(jobs);
