// The answers to an approval. A `count` is of hosts, and `host` is the first of them.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("common.approvals", {
  summaryOutside: "{tool}, all outside the sandbox: {target}",
  summaryReaching: "{tool}, reaching {hosts}: {target}",
  summary: "{tool}: {target}",
  hostsForSession:
    "{count, plural, =1 {Let commands reach {host} for the session} other {Let commands reach these hosts for the session}}",
  hostsAlways:
    "{count, plural, =1 {Always let commands reach {host}, in this project} other {Always let commands reach these hosts, in this project}}",
  toolAndHostsForSession:
    "{count, plural, =1 {Allow {tool} and {host} for the session} other {Allow {tool} and these hosts for the session}}",
  commandAndHostsAlways:
    "{count, plural, =1 {Always allow this command and {host}, in this project} other {Always allow this command and these hosts, in this project}}",
  outsideForSession: "Allow {tool} for the session, and only this command outside",
  outsideAlways: "Always allow this exact command outside the sandbox, in this project",
  toolForSession: "Allow {tool} for the session",
  toolAlways: "Always allow this tool, as a rule for this project",
  always: "Always allow, as a rule for this project",
  once: "Allow once",
  callForSession: "Allow this exact call for the session",
  serverAlways: "Always allow every tool of this server, for this project",
  deny: "Deny",
});
