// `orca send`, `wait`, `stop` and `status`.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.control", {
  sendTextHelp: "The prompt; `-` reads it from stdin",
  sendSteerHelp: "Add it to the running turn instead of queueing it",

  queued: "Queued for {sessionId}.",
  sent: "Sent to {sessionId}.",
  waitingForApproval: "Waiting for `orca approve {id}`: {call}",
  waitingForAnswer: "Waiting for `orca answer {id} TEXT`; `orca inbox {id}` shows the question.",
  interrupted: "The turn was interrupted. `orca exec resume {sessionId}` continues it.",
  noTurn: "The session has had no turn yet.",
  stopped: "Stopped {sessionId}.",
  status:
    "Orca {version}, daemon pid {pid}: {tasks, plural, one {# running task} other {# running tasks}}, {inbox} in the inbox.",
  statusEmpty: "Every session is idle.",
});
