// Notifications, and why `notify_command` failed.
import { defineMessages } from "../message.ts";

export const notifyMessages = defineMessages("daemon.notify", {
  timedOut: "it ran for over {seconds} s",
  exitCode: "exit code {exitCode}",
  failed: "notify_command failed: {fault}",
  needsApproval: "{tool} needs approval: {target}",
});
