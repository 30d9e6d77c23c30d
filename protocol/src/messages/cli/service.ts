// `orca daemon install` and `uninstall`.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.service", {
  programFailed: "`{command}` failed: {cause}",
  endsAtLogout: "The service will end when you log out, because {failure}",
  noManager: "This needs systemd or launchd. Have your own service run `orca daemon`.",
  wrote: "Wrote {path}.",
  installed: "The daemon now runs as a service.",
  removed: "Removed {path}.",
});
