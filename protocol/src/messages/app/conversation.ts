// The app's transcript.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.conversation", {
  conversation: "Conversation",
  welcome: "What shall we work on?",
  welcomeHint: "Describe a task in {folder}, or ask about its code.",
  latest: "Go to the latest",
  you: "You said:",
  steered: "Steered",
  thought: "Thought",
  copyReply: "Copy the reply",
  noOutput: "No output.",
  pending: "To do",
  in_progress: "In progress",
  completed: "Done",
  exploring: "Exploring",
  explored: "Explored",
  looks:
    "{reads, plural, =0 {{searches, plural, one {# search} other {# searches}}} one {# file{searches, plural, =0 {} one {, # search} other {, # searches}}} other {# files{searches, plural, =0 {} one {, # search} other {, # searches}}}}",
  stopCommand: "Stop the command",
  find: "Find in the conversation",
  side: "Side chat",
  waiting: "Waiting for you",
  finished: "Orca has finished.",
});
