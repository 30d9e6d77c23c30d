// What a turn is doing, and how a call or a reply ended.
import { defineTexts } from "../message.ts";

export const activities = defineTexts("common.activity", {
  queued: "In the provider's queue",
  compacting: "Compacting the conversation",
  verifying: "Verifying",
  waitingForAgents: "Waiting for agents",
  running: "Running {tool}",
  thinking: "Thinking",
  working: "Working",
  inBackground: "went on in the background",
  outcomeUnknown: "outcome unknown",
  noResult: "no result",
  replyCutOff: "[The reply was cut off here.]",
  reasoning: "thinking",
});
