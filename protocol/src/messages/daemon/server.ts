// The daemon's start and stop, and requests that it refuses.
import { defineMessages } from "../message.ts";

export const serverMessages = defineMessages("daemon.server", {
  homeInUse:
    "This Orca home is in use on the host {host}. Set ORCA_HOME to a local folder or, if no Orca runs there, delete {lock}.",
  alreadyRuns: "A daemon already runs for {home} (pid {holderPid}).",
  diskFull: "The disk that holds {home} is full. Free some space, and try again.",
  cannotStart: "The daemon cannot start: {cause}",
  workIsRunning:
    "Work is running ({count, plural, one {# task} other {# tasks}}). Use --force to cancel the work, or `orca daemon restart`, which keeps it.",
  loginShellFailed:
    "The login shell on the daemon's machine ({shell} -l) exited early, or took over {seconds} s.",
  initializeFirst: "Call `initialize` first.",
  tooManyRequests: "A connection may have {limit} requests open at a time.",
  noMethod: 'There is no method "{method}".',
  invalidParams: "Invalid params for {method}: {fault}.",
  localOnly: "Only a client on the daemon's machine may do that.",
  cannotListen: "Cannot listen at {origin}: {cause}.",
  portInUse: "the port is in use",
  badToken: "The token is missing or wrong. `orca daemon token` prints it.",
  badTicket: "The ticket is wrong, used or more than a minute old. Ask for a new one.",
  unsupportedVersion: "Protocol version {given} is not supported. Supported versions: {supported}.",
  pastLastEvent: "afterSeq is past the session's last event, {seq}.",
});
