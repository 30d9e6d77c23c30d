import { texts } from "#protocol/messages/app/start";
import { type Context, type Feature, useSession } from "../app/index.ts";
import { lazy } from "../ui/index.ts";
import { NewSession } from "./new-session.tsx";

const deferred = () => import("./deferred.ts");
const askForTrust = async (context: Context) => (await deferred()).askForTrust(context);
const Steps = lazy(async () => (await deferred()).Steps);

/** Before a session's first prompt, and after a turn that may have failed for want of a key. */
function FirstRun() {
  const { session } = useSession();
  const { turn, lastTurn } = session.state;
  return session.isUnused || (!turn && lastTurn?.errorClass === "provider") ? <Steps /> : null;
}

export const start: Feature = {
  onStart: async (app) => (await deferred()).replaceLostSessions(app),
  screens: { new: NewSession },
  slots: { dock: FirstRun },
  commands: {
    trust: askForTrust,
    login: async ({ app }, provider) => (await deferred()).setUpModel(app, provider || undefined),
  },
  actions: (app) => [
    {
      label: texts.openFolder(),
      icon: "folder",
      shortcut: "mod+o",
      run: async () => (await deferred()).openFolder(app),
    },
  ],
  sessionActions: (context) => [
    { label: texts.trust(), icon: "shield", run: () => askForTrust(context) },
  ],
};
