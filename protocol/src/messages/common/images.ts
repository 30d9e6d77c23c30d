// Why an image cannot be attached.
import { defineTexts } from "../message.ts";

export const imageFaults = defineTexts("common.images", {
  fileTooLarge: "{path} is over the limit of {mebibytes} MiB.",
  notAnImage: "{path} is not a JPEG, PNG, GIF or WebP image.",
  missing: "The image {path} does not exist.",
  unreadable: "Cannot read the image {path}: {cause}",
  tooLargeTogether: "Together, the prompt's images are over the limit of {mebibytes} MiB.",
});
