import { defineTexts } from "../../message.ts";

export const skillTexts = defineTexts("app.settings.skills", {
  hint: "Guides that the model reads when one fits. To ask for one, write $NAME in a prompt.",
  create: "New skill",
  copy: "Make a copy",
  editTitle: "Edit {id}",
  copyTitle: "A copy of {id}",
  nameHint: "Under the name of a built-in skill, yours takes its place.",
  text: "Text",
  textHint: "Markdown. The description at the top tells the model when to read the rest.",
  template: "---\ndescription: \n---\n\n",
  removeBody: "This deletes {path}, and cannot be undone.",
  discardTitle: "Discard your changes?",
  discard: "Discard",
  saved: "Saved the skill {id}.",
});
