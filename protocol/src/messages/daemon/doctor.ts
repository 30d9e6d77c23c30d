// The checks of `orca doctor`.
import { defineMessages } from "../message.ts";

export const doctorMessages = defineMessages("daemon.doctor", {
  promiseWrites: "a command writes in the workspace, and not outside it",
  promiseModes: "it changes no file's mode outside the workspace",
  promiseHidesHome: "the home's dot files and Orca's keys are hidden",
  promiseVariables: "secret variables are withheld",
  promiseHiddenFile: "a hidden file in the workspace stays unread",
  promiseLoopback: "it reaches loopback",
  promiseHosts: "it reaches listed hosts, and no others",
  promiseSockets: "it reaches no Unix socket outside the workspace and temp",
  promiseSignals: "it signals its own processes, and nobody else's",
  brokenPromise: "{promise}: {fault}",
  promiseRuns: "a command runs in the sandbox",
  doesNotRun: "it does not ({output})",
  notTried: "not tried, with no network",
  notWithNetwork: "not with sandbox.network = {network}",
  doesNotHold: "this does not hold here",
  promiseRunaway: "a runaway command is stopped",
  promisePlanted: "a planted hook or config is put back, and harmless config stays",
  modelAt: "{name} at {origin}",
  noKey: "There is no API key for {provider}.",
  keyFrom: "from {keySource} (not tried)",
  noKeyNeeded: "none needed",
  openToOthers: "{path} is open to other users.",
  chmod: "Give it mode 600 with chmod.",
  trusted: "{folder} is trusted",
  notTrusted:
    "{folder} is not trusted, so only its instructions, skills, and deny and ask rules load",
  markedUntrusted: "{folder} is marked untrusted, so nothing of its own loads",
});
