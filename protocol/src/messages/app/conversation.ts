// The app's transcript.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.conversation", {
  conversation: "Conversation",
  welcome: "What shall we work on?",
  welcomeHint: "Describe a task in {folder}, or ask about its code.",
  latest: "Go to the latest",
  you: "You said:",
  steered: "Steered",
  from: "From {source}",
  goalRound: "Working toward the goal",
  thinking: "Thinking",
  thought: "Thought",
  copyReply: "Copy the reply",
  noOutput: "No output.",
  plan: "Plan",
  planProgress: "{done} of {total} done",
  pending: "To do",
  in_progress: "In progress",
  completed: "Done",
  supervisor: "Supervisor",
  recap: "Recap",
  exit: "exit {code}",
  waiting: "Waiting for you",
  finished: "Orca has finished.",
});
