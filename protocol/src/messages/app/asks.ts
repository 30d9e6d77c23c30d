// What a session waits for, in the app.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.asks", {
  needsApproval: "{tool} needs approval",
  subagentNeedsApproval: "{tool} needs approval, for a subagent",
  position: "1 of {count}",
  moreWays: "More ways to allow",
  allowMore: "Allow for longer",
  question: "Orca has a question",
  ownWords: "Or answer in your own words",
  answer: "Answer",
  skip: "Skip",
  goTo: "Go to what waits for you",
  continue: "Continue",
});
