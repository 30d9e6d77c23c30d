// Approvals and questions as plain text.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.asks", {
  approvalNeeded: "Approval needed for {tool}: {description}",
  allow: "Allow? [{keys}/N], or say what to do instead:",
  pickSeveral: "Numbers, your own words, or Enter to skip:",
  pickOne: "A number, your own words, or Enter to skip:",
});
