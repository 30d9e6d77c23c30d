// The app's composer, and the settings and queue around it.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.composer", {
  prompt: "Prompt",
  idleHint: "Ask anything. @ for files, / for commands, $ for skills",
  busyHint: "Queue a follow-up",
  send: "Send",
  queue: "Queue",
  stop: "Stop",
  attach: "Attach images",
  removeImage: "Remove the image",
  completions: "Completions",
  focus: "Write a prompt",
  notImage: "{name} is not a JPEG, PNG, GIF or WebP image. Mention other files with @.",
  tooManyImages: "A prompt may have at most {count} images.",
  imageTooLarge: "{name} is over the limit of {limit} MiB.",
  queued: "Queued prompts",
  sendNow: "Steer with it now",
  edit: "Edit",
  remove: "Remove from the queue",
  mode: "Mode",
  model: "Model",
  modelHint: "Search models, or type any name",
  useName: "Use this name",
  effort: "Reasoning effort",
  contextLeft: "{percent} context left",
});
