// The app's first run: a folder, a provider, its key and a model.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.first-run", {
  chooseProject: "Choose a project",
  chooseProjectHint: "Orca works in a folder. Open one to start a session.",
  project: "Project",
  anotherFolder: "Open another folder…",
  recent: "Recent",
  path: "Folder",
  folders: "Folders",
  up: "Go to the parent folder",
  open: "Open",
  repository: "git",
  noFolders: "There are no folders in this one.",
  noMatch: "No folder here starts with that.",
  moreFolders: "There are more. Type the start of a name.",

  nothingToLoad: "This folder has nothing to load at present.",
  trustOutdated: "The project has changed what it would run. Read it again before you trust it.",

  connect: "Connect a model",
  connectHint: "Orca needs a provider to work with. The key is saved on this machine.",
  provider: "Provider",
  hasKey: "{provider} (has a key)",
  needsNoKey: "{provider} (needs no key)",
  continue: "Continue",
  keepKey: "Keep the present key",
  key: "API key for {provider}",
  keyHint: "It is tried with {provider} before it is saved.",
  noKeyTyped: "Paste the key first.",
  saveKey: "Check and save",
  savedInFile: "Saved the key for {provider} in {path}.",
  overridden: "{variable} is set, and is used before the saved key.",

  chooseModel: "Choose a model",
  askingForModels: "Asking {provider} for its models…",
  otherModel: "Another model…",
  modelId: "The model's id at {provider}",
  back: "Back",
  useModel: "Use this model",
});
