// The app's settings of skills, MCP servers and plugins.
import { defineTexts } from "../message.ts";

export const skillTexts = defineTexts("app.settings-extensions", {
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

export const serverTexts = defineTexts("app.settings-extensions", {
  hint: "They give the model more tools. A server starts when a session needs it.",
  none: "No MCP servers yet",
  noneHint: "Add a program or a remote server, or import those of another agent.",
  add: "Add a server",
  addProgram: "A program on this machine",
  addRemote: "A remote server",
  import: "Import",
  importTitle: "Import MCP servers",
  importFile: "File",
  importHint:
    "Leave it empty for Claude Code's servers, or name any JSON file with mcpServers, such as ~/.cursor/mcp.json. None of yours is overwritten.",
  imported: "Added {names} from {path}.",
  importedNone: "Added no server from {path}.",
  connect: "Connect",
  connecting: "Connecting to {name}…",
  restart: "Restart",
  logIn: "Log in",
  logOut: "Log out",
  removeBody: "It is stopped, and its settings and its login are deleted.",
  tools: "{count, plural, one {# tool} other {# tools}}",
  leftOut: "Left out: {reason}",
  loginTitle: "Log in to {name}",
  loginBody: "Log in at {host}. This closes when you have.",
  openLogin: "Open the login page",
  pasted: "Address that the browser ended up at",
  pastedHint: "Needed only if this browser is not on Orca's machine.",
  finish: "Finish",
  loggedIn: "Logged in to {name}.",
});

export const pluginTexts = defineTexts("app.settings-extensions", {
  hint: "A plugin brings skills, hooks and MCP servers together.",
  none: "No plugins yet",
  noneHint: "Install one from a folder or a git repository.",
  install: "Install",
  installTitle: "Install a plugin",
  source: "Folder or git URL",
  warning: "A plugin's hooks and servers run outside the sandbox. Install only what you trust.",
  replace: "Replace an installed one of the same name",
  installed: "Installed {name}.",
  contents:
    "{skills, plural, one {# skill} other {# skills}}, {hooks, plural, one {# hook} other {# hooks}}, {servers, plural, one {# server} other {# servers}}",
  removeBody: "Its skills, hooks and servers go. Its data is kept.",
});
