// A plan that awaits approval.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.proposal", {
  title: "Approve this plan?",
  autoEdit: "Yes, in auto-edit",
  suggest: "Yes, and ask before each change",
  keepPlanning: "No, keep planning",
});
