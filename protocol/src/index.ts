// What clients use. The schemas appear as types only, which keeps typebox out of their start-up.
export * from "./client/client.ts";
export * from "./client/connection.ts";
export * from "./client/cursor.ts";
export * from "./client/follow.ts";
export * from "./client/local.ts";
export * from "./errors.ts";
export type * from "./events/index.ts";
export * from "./framing.ts";
export * from "./home.ts";
export * from "./limits.ts";
export type * from "./methods/index.ts";
export type * from "./methods/session.ts";
export type * from "./methods/subagents.ts";
export type * from "./methods/workflows.ts";
export type * from "./shapes.ts";
export * from "./state.ts";
export * from "./terminal-text.ts";
export * from "./transcript.ts";
