// Why a command is risky enough to need approval.
import { defineMessages } from "../message.ts";

export const riskMessages = defineMessages("daemon.risks", {
  publishes: "It publishes.",
  changesSoftware: "It changes software outside the project.",
  dropsData: "It drops data from a database.",
  otherUser: "It runs as another user.",
  pushes: "It pushes to a remote.",
  hardReset: "A hard reset discards uncommitted work.",
  discardsWork: "It discards all uncommitted work, as a hard reset does.",
  deletesIgnored: "It deletes untracked and ignored files.",
  deletesUntracked: "It deletes untracked files.",
  discardsHistory: "It discards git history.",
  globalGitSettings: "It changes git's settings for every repository.",
  destroysStorage: "It destroys a database or a file system.",
  deletesVolumes: "It deletes containers' volumes.",
  liveInfrastructure: "It changes live infrastructure.",
  deletesRecursively: "It deletes recursively, beyond build output.",
  runsDownloadedCode: "It runs downloaded code.",
});
