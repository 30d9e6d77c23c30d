// Pasting and viewing images.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.images", {
  pasted: "The pasted image",
  readingClipboard: "Reading the clipboard",
  fromUser: "You",
  numbered: "Image {number}",
  none: "This conversation has no images.",
  title: "Images",
  noClipboard: "This terminal has no clipboard to read. Paste the image's path instead.",
  install: "Install {program} to paste images, or paste the image's path.",
  tooLarge: "The image is over the limit of {mebibytes} MiB.",
  notInClipboard: "The clipboard holds no image.",
  zoom: "zoom {factor}×",
  cannotShow: "An image cannot be shown in plain mode, or with NO_COLOR.",
  undecodable: "{name} cannot be decoded: {cause}",
  loading: "Loading…",
  partUndecodable: "It cannot be decoded: {cause}",
});
