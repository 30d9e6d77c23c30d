import { bugs } from "./bugs.ts";
import { features } from "./features.ts";
import { operations } from "./operations.ts";
import { refactors } from "./refactors.ts";

export const tasks = [...bugs, ...features, ...refactors, ...operations];
