import { messageOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/first-run";
import { texts as start } from "#protocol/messages/app/start";
import { texts as ui } from "#protocol/messages/app/ui";
import { useApp, useRequest } from "../app/index.ts";
import { Button, Callout, OrcaMark } from "../ui/index.ts";
import { setUpModel } from "./dialogs.tsx";
import { FolderBrowser } from "./folder-browser.tsx";
import "./start.css";

interface Props {
  /** Empty if none was named. */
  cwd: string;
  /** Why no session could be made there. */
  error: unknown;
  onRetry: () => void;
}

function Obstacle({ cwd, error, onRetry }: Props) {
  const app = useApp();
  // If the folder and its configuration can be read, what is left to go wrong is the model.
  const config = useRequest(
    () => app.client.persist("config/read", { ...app.folderParams, cwd }),
    [cwd],
  );
  return (
    <Callout tone="danger">
      <p role="alert">{messageOf(error)}</p>
      <div class="start-remedies row wrap">
        <Button small icon="refresh" onClick={onRetry}>
          {ui.retry()}
        </Button>
        {config.value && (
          <Button small onClick={() => setUpModel(app, undefined, cwd).then(onRetry)}>
            {start.setUpModel()}
          </Button>
        )}
      </div>
    </Callout>
  );
}

export function ChooseProject(props: Props) {
  const app = useApp();
  const open = (path: string) => (path === props.cwd ? props.onRetry() : app.newSession(path));
  return (
    <div class="start-screen stack">
      <div class="start-greeting">
        <OrcaMark size={56} />
        <h2>{texts.chooseProject()}</h2>
        <p class="muted">{texts.chooseProjectHint()}</p>
      </div>
      {props.error !== undefined && <Obstacle {...props} />}
      <FolderBrowser onOpen={open} />
    </div>
  );
}
