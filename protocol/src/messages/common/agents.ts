// Steering subagents.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.agents", {
  retried: "A fresh agent has its first prompt.",
});
