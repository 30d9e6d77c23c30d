import { defineTexts } from "../message.ts";

export const appTexts = defineTexts("cli.app", {
  webSummary: "Open the app in a browser, and print its address",
  appSummary: "Open the app in a window of its own",
  portFlag: "Serve at this port from now on; 0 is any free one",
  openFlag: "Open the default browser; --no-open only prints the address",
  hostFlag: "Print the address for this tunnel, one of app.hosts",
  revokeFlag: "Sign every browser out instead",
  folderOperand: "The folder to work in; by default this one",
  installFlag: "Add Orca to the desktop''s launcher instead",
  notRemote:
    "The app does not go with --remote. Run `orca web --no-open` on that machine, and forward its port with `ssh -L`.",
  badPort: "--port takes a number from 0 to 65535.",
  moved:
    "Another program has port {port}, so the app has moved. Pages at the old address need this new link.",
  revoked:
    "{count, plural, =0 {No browser was signed in.} one {Signed one browser out.} other {Signed # browsers out.}}",
  noDisplay: "There is no display here. Open this link within a minute:",
  windowFailed: "{program} could not show the app: {cause}",
  windowEnded: "{program} ended as it started ({status}).",
  opened: "If the app does not appear, open this link within a minute:",
  installed: "Added Orca to the launcher. To take it out, delete {path}.",
  cannotInstall: "Cannot add Orca to the launcher: {cause}",
  launcherComment: "Watch and steer your coding agents",
});
