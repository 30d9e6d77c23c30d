import { texts } from "#protocol/messages/app/start";
import { Screen, sessionHref, useApp, useRequest, useRoute } from "../app/index.ts";
import { Button, Empty, Failed, Loading } from "../ui/index.ts";

/** `#/new?cwd=FOLDER` makes a session and gives way to it. Without a folder, it takes the last. */
export function NewSession() {
  const app = useApp();
  const cwd = useRoute().query.cwd ?? app.site.cwd;
  const { error, reload } = useRequest(
    async (signal) => {
      if (!cwd) return;
      const { sessionId } = await app.create(cwd);
      if (!signal.aborted) app.go(sessionHref(sessionId), { replace: true });
    },
    [cwd],
  );
  async function askForFolder() {
    const chosen = await app.ask({
      title: texts.openFolder(),
      body: texts.folderHint(),
      initial: cwd,
    });
    if (chosen) await app.newSession(chosen);
  }
  const chooser = (
    <Button variant="primary" icon="folder" onClick={askForFolder}>
      {texts.openFolder()}
    </Button>
  );
  return (
    <Screen title={texts.title()}>
      {error ? (
        <Failed error={error} onRetry={reload}>
          {chooser}
        </Failed>
      ) : cwd ? (
        <Loading />
      ) : (
        <Empty icon="folder" title={texts.noFolder()} hint={texts.noFolderHint()}>
          {chooser}
        </Empty>
      )}
    </Screen>
  );
}
