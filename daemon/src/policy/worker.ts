// The thread that reads and judges a long script.
import { serveJobs } from "../base/worker.ts";
import { decide } from "./decide.ts";
import { readScript } from "./shell/script-reader.ts";

export const main = serveJobs({ decide, readScript });
