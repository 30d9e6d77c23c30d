import { OrcaError, canOpenBrowser, openFileInBrowser } from "#protocol";
import { appTexts } from "#protocol/messages/cli/app";
import { openApp } from "../app-link.ts";
import { command, count, text, toggle } from "../command.ts";
import { note, print } from "../output.ts";

export const web = command({
  flags: {
    port: count("port", appTexts.portFlag()),
    open: { ...toggle(appTexts.openFlag()), default: true },
    host: text(appTexts.hostFlag()),
    revoke: toggle(appTexts.revokeFlag()),
  },
  async run({ port, open, host, revoke }, context) {
    if (revoke) {
      const { browsers } = await context.request("app/revoke", {});
      return note(appTexts.revoked({ count: browsers }));
    }
    if (port !== undefined && port > 65_535) throw new OrcaError(appTexts.badPort());
    const show = open && host === undefined && canOpenBrowser(context.env) ? "tab" : undefined;
    const { url, file } = await openApp(context, { port, host, show });
    print(url);
    if (file) await openFileInBrowser(file, context.env);
  },
});
