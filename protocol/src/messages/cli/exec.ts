import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.exec", {
  resumeHelp: "Continue this session",
  continueHelp: "Continue this folder's latest session",
  forkHelp: "Continue a copy of this session",
  resumeAtHelp: "First cut the conversation back to this message",
  historyHelp: "--no-history deletes the session when the run ends",
  imageHelp: "Attach an image. Repeat it for more",
  bareHelp: "No instructions, skills, memory, MCP, plugins or subagents; only reading tools",
  toolsHelp: "Offer exactly these tools, as in read_file,grep; or `all` again",
  orchestrateHelp: "Only read, plan and delegate to subagents",
  goalHelp: "Keep working until this, or the prompt, is achieved",
  goalTokensHelp: "The goal's token budget",
  detachHelp: "Print the session id and leave the run to the daemon",
  promptHelp: "What to do. With none, or `-`, it is read from stdin",
  resumeIdHelp: "A session id or unique prefix; leave it out with --last",
  resumeSummary: "Continue a session, with a fresh budget",

  oneOpening: "Give only one of --resume, --continue and --fork.",
  resumeAtAlone: "--resume-at needs --resume, --continue or --fork.",
  wouldDelete:
    "--no-history would delete the session that is resumed. Use --fork to work on a copy.",
  goalTokensAlone: "--goal-tokens needs --goal.",
  emptyGoal: "--goal needs an objective.",
  needsSession: "Name the session to resume, or pass --last.",
});
