// What the first paint does without.
export { ChooseProject } from "./choose-project.tsx";
export { askForTrust, openFolder, setUpModel } from "./dialogs.tsx";
export { replaceLostSessions } from "./lost-sessions.ts";
export { Steps } from "./steps.tsx";
