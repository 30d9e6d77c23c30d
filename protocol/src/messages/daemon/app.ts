import { defineMessages } from "../message.ts";

export const appMessages = defineMessages("daemon.app", {
  localOnly: "Only a client on the daemon''s machine may open the app.",
  needsLink:
    "This browser is not signed in, or its link is used or over a minute old. Run `orca app` or `orca web` for a new one.",
  portInUse:
    "Port {port} is in use by another program. Name another with --port, or leave that out to take a free one.",
  cannotListen: "Cannot serve the app at port {port}: {cause}",
  unlistedHost:
    "{host} is not in app.hosts. Add it to that list in {path} if it is a tunnel of your own.",
  refusedHost:
    "Orca does not answer to this name. If it is a tunnel of your own, add it to app.hosts in config.toml.",
  notFound: "There is no such page.",
  opening: "Open Orca",
});
