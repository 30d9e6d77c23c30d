// What Orca remembers, in the app.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.memory", {
  title: "Facts",
  hint: "What Orca keeps in mind from one session to the next.",
  none: "Nothing is remembered yet. Add a fact, such as how you like commits to be worded.",
  chooseProject: "Choose a project above to see its facts too.",
  fact: "A fact to remember",
  scope: "It holds for",
  project: "This project",
  user: "All projects",
  remember: "Remember",
  written: "{scope} · written by you {when}",
  learned: "{scope} · learned {when}",
  forget: "Forget",
  forgetNamed: "Forget: {text}",
  forgetTitle: "Forget this?",
});
