// What any command may say.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.output", {
  cancelled: "Cancelled by {signal}.",
  warning: "warning: {message}",
});
