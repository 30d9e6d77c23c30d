// How a turn that did not succeed ended, by its value on the wire.
import { defineTexts } from "../../message.ts";

export const turnStatuses = defineTexts("common.states.turn", {
  failed: "failed",
  verification_failed: "verification failed",
  approval_required: "approval required",
  budget_exhausted: "budget exhausted",
  blocked: "blocked",
  cancelled: "cancelled",
});
