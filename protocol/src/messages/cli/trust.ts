import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.trust", {
  folderHelp: "By default, the working folder",
  showSummary: "Say whether a project's own files load, and which it has",
  listSummary: "List the folders that you have decided on",
  addSummary: "Trust a project, and confirm its hooks and MCP servers",
  removeSummary: "Load nothing of a project's, even inside a trusted folder",

  listEmpty: "You have decided on no folder yet.",
  undecided: "{folder} is not trusted.",
  trustedThrough: "{folder} is trusted, as {decidedBy} is.",
  untrustedThrough: "{folder} is untrusted, as {decidedBy} is.",
  trusted: "{folder} is trusted.",
  untrusted: "{folder} is untrusted.",
  onlySafeParts: "Only its instructions, skills, and deny and ask rules load.",
  loads: "Orca loads its {parts}.",
  skips: "Orca skips its {parts}.",
  runs: "These run outside the sandbox:",
  wouldRun: "These would run outside the sandbox, once `orca trust add` confirms them:",
});
