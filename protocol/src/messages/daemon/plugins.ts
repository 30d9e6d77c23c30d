// Checking and installing plugins.
import { defineMessages } from "../message.ts";

export const pluginMessages = defineMessages("daemon.plugins", {
  skipped: "Skipped the plugin {root}: {cause}",
  owner: "plugin {name}",
  fileMissing: "a command needs {path}, which does not exist",
  invalid: "{source} is not a valid plugin: {cause}",
  repository: "The repository",
  notFound: 'There is no plugin named "{name}". `orca plugin list` shows them.',
  cloneTooSlow: "it took over two minutes",
  cloneFailed: "git could not clone the plugin: {cause}",
  onlyFolderLinks: "Only a folder can be linked.",
  amongInstalled: "{source} is among the installed plugins already.",
  installed: "{name} is installed already. --force replaces it.",
  notInstalled: 'No plugin named "{name}" is installed.',
  noManifest: "it has no plugin.json",
});
