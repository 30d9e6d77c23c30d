import { texts } from "#protocol/messages/app/start";
import { Screen, sessionHref, useApp, useRequest, useRoute } from "../app/index.ts";
import { Loading, lazy } from "../ui/index.ts";

const ChooseProject = lazy(async () => (await import("./deferred.ts")).ChooseProject);

/** `#/new?cwd=FOLDER` makes a session and gives way to it. Without a folder, it takes the last. */
export function NewSession() {
  const app = useApp();
  const route = useRoute();
  const cwd = route.query.cwd ?? app.folderParams.cwd;
  const { error, reload } = useRequest(
    async (signal) => {
      if (!cwd) return;
      const { sessionId } = await app.create(cwd);
      if (!signal.aborted) app.go(sessionHref(sessionId), { replace: true });
    },
    [route],
  );
  return (
    <Screen title={texts.title()}>
      {cwd && !error ? <Loading /> : <ChooseProject cwd={cwd} error={error} onRetry={reload} />}
    </Screen>
  );
}
