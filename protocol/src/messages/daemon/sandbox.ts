// Why there is no full sandbox, and what Orca undid of a sandboxed command.
import { defineMessages } from "../message.ts";

export const sandboxMessages = defineMessages("daemon.sandbox", {
  none: "There is no sandbox: {faults}.",
  noneFound: "none, so only plainly read-only commands run unasked",
  stoppedWorking: "The sandbox has stopped working.",
  keepsWriting: "a running command keeps writing it",
  pathWithDetails: "{name} ({details})",
  undid:
    "Orca undid the change to {undone}: a sandboxed command may not change what later runs outside the sandbox.",
  couldNotUndo:
    "Orca could not undo the change to {left}: a sandboxed command may not change what later runs outside the sandbox.",
  undidSome:
    "Orca undid the change to {undone}, and could not undo the change to {left}: a sandboxed command may not change what later runs outside the sandbox.",
  keptIn: "What it took out is in {folder}.",
  makeItAgain: "If the change was yours, make it again once no command is running.",
  noBubblewrap: "bubblewrap is not installed",
  unsupportedPlatform: "Orca has none for {platform}",
  useWsl: "Run Orca in WSL: `wsl --install`.",
  runInstaller: "Run `{command}`.",
  installBubblewrap: "Install bubblewrap.",
  allowNamespaces: "Start this container with user namespaces allowed.",
  liftAppArmor: "Run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`.",
  raiseNamespaces: "Run `sudo sysctl user.max_user_namespaces=15000`.",
  landlockCannotHide:
    "The sandbox here (Landlock) cannot hide {path} and leave the folder round it writable.",
  landlockFails: "Landlock does not work here ({fault})",
  onlyProxy: "commands reach nothing but the proxy, since none can be supervised here ({fault})",
  seatbeltFails: "Seatbelt does not work here ({fault})",
});
