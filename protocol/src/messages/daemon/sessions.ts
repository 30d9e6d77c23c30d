// Finding a session, and what one refuses.
import { defineMessages } from "../message.ts";

export const sessionMessages = defineMessages("daemon.sessions", {
  emptyPrompt: "The prompt is empty.",
  ambiguousId: '"{prefix}" fits several sessions, among them {ids}. Give more of the id.',
  notFound: 'No session has the id "{id}". See `orca sessions list`.',
  beingDeleted: "The session is being deleted.",
  noneInFolder: "There is no session in {cwd} yet.",
  none: "There is no session yet.",
  folderMoved:
    "Nothing was changed, because the folder {workspace} has moved to {place}. Run this again from there, and name the session: {id}.",
  folderGone:
    "Nothing was changed, because the folder {workspace} is gone. If it was moved, run this again from its new place. If it was deleted, make the folder first. Either way, name the session: {id}.",
  queueFull: "The queue is full: {limit} prompts are waiting.",
  noInterruptedTurn: "Session {id} has no interrupted turn. Give it a prompt.",
  queuedChanged: "That queued prompt was changed by another client.",
  queuedGone: "That queued prompt has started or was removed.",
  noMessage: 'The conversation has no message "{messageId}". `orca sessions show {id}` lists them.',
  atWork: "Session {id} is at work. Stop it first: orca stop {id}",
  promptTooLong: "A prompt may be at most {limit} MiB. Put the text in a file and name it.",
});
