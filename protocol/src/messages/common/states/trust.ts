// How far a folder is trusted, by its value on the wire.
import { defineTexts } from "../../message.ts";

export const trustLevels = defineTexts("common.states.trust", {
  trusted: "trusted",
  untrusted: "untrusted",
  unknown: "not trusted",
});
