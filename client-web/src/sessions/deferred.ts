// What the first paint does without. One entry, since each one more cuts the shared code into more files.
export { deleteSession, makeFork, toggleArchived } from "#protocol/actions/session-list";
export { AllSessions } from "./all-sessions.tsx";
export { download } from "./export.ts";
