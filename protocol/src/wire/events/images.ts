import Type from "typebox";
import { storedEvent } from "../schema.ts";
import { ImageId } from "../shapes.ts";

export const imageEvents = {
  "images.described": storedEvent(
    "The model cannot see. These images were put into words for it, and any others were left out.",
    { images: Type.Array(ImageId) },
  ),
};
