import { count, liveEvent, oneOf, storedEvent, text, worded } from "../schema.ts";

const reason = oneOf("auto", "overflow", "manual");

export const contextEvents = {
  "context.compacting": liveEvent("The model is writing its summary.", { reason }),
  "context.compacted": storedEvent("One message takes the place of those before.", {
    reason,
    beforeMessages: count(),
    afterMessages: count(),
    handoff: text("That message: Orca's own record, and the model's summary"),
  }),
  "context.setAside": storedEvent("The provider refused something, and later requests omit it.", {
    part: oneOf("images", "results", "prompt"),
    ...worded({ reason: text("In the provider's words") }),
  }),
};
