import Type, { type Static } from "typebox";
import { count, optional, text } from "../schema.ts";

const footer = optional(text("The part of `output` that only repeats these facts for the model"));

/** What a result means, so that no client has to read it out of `output`. More kinds may come. */
export const CallDetails = Type.Union([
  Type.Object({ kind: Type.Literal("command"), taskId: text(), footer }),
  Type.Object({ kind: Type.Literal("subagent"), taskId: text(), continuationId: text(), footer }),
  Type.Object({ kind: Type.Literal("read"), lines: count("How many lines of the file it shows") }),
  Type.Object({ kind: Type.Literal("denied"), note: text("The user's own words, or empty") }),
]);
export type CallDetails = Static<typeof CallDetails>;
