// The flags that every command has.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.context", {
  cwdHelp: "Work in this folder",
  modelHelp: "The model, as NAME or PROVIDER/NAME",
  effortHelp: "How hard the model thinks",
  modeHelp: "What runs without asking",
  supervisorHelp: "A model that checks the work, or `off`",
  yoloHelp: "Short for --mode full-auto",
  planHelp: "Short for --mode plan",
  baseUrlHelp: "Another endpoint for DeepSeek, the default provider",
  socketHelp: "Use the daemon at this socket",
  remoteHelp: "Use the daemon at ws://HOST:PORT or ssh://HOST",

  twoModes: "The flags ask for two modes, {chosen} and {other}. Give one.",
  currentUnreadable: "The current folder cannot be read.",
  currentMissing: "The current folder does not exist.",
  folderUnreadable: "The folder {folder} cannot be read.",
  folderMissing: "The folder {folder} does not exist.",
  notFolder: "{path} is not a folder.",
  emptyFlag: "--{name} is empty.",
  remoteConflict: "--remote does not go with {flag}.",
  emptySessionId: "The session id is empty.",
});
