// What the menu of a session does, loaded when it is first used.
export { deleteSession, makeFork, toggleArchived } from "#protocol/actions/session-list";
export { download } from "./export.ts";
