// The steps of the first run, for whoever asks for one of them later.
import type { TrustLevel } from "#protocol/actions/first-run";
import { changeModel } from "#protocol/actions/model-choice";
import { texts } from "#protocol/messages/app/start";
import { trustTexts } from "#protocol/messages/common/trust";
import { type App, type Context, noDraft, sessionHref } from "../app/index.ts";
import { Dialog, Store, showDialog } from "../ui/index.ts";
import { FolderBrowser } from "./folder-browser.tsx";
import { ModelSetup } from "./model-setup.tsx";
import { type Trust, chooseTrust, decideTrust } from "./trust.tsx";

/** Rises when a dialog may have settled a step that a session still shows. */
export const settlements = new Store(0);
const settle = () => settlements.set(settlements.value + 1);

/** A prompt that was begun in the wrong folder comes along. */
export async function startIn(app: App, cwd: string): Promise<void> {
  const left = app.context?.session;
  const draft = left?.isUnused && left.draft.value;
  if (!draft || (!draft.text && draft.images.length === 0)) return app.newSession(cwd);
  const { session, sessionId } = await app.create(cwd);
  left.draft.set(noDraft);
  session.draft.set(draft);
  app.go(sessionHref(sessionId));
}

export async function openFolder(app: App): Promise<void> {
  const cwd = await showDialog<string>((close) => (
    <Dialog wide title={texts.openFolder()} onClose={() => close()}>
      <FolderBrowser onOpen={close} />
    </Dialog>
  ));
  if (cwd) await startIn(app, cwd);
}

export async function askForTrust(context: Context): Promise<void> {
  const { app, client, session } = context;
  const record = (shown: Trust, level: TrustLevel) => decideTrust(context, shown, level);
  if (!(await chooseTrust(app, session.state.cwd, record))) return;
  app.notify(
    trustTexts.changed({ level: (await client.persist("config/read", app.folderParams)).trust }),
  );
  settle();
}

export async function setUpModel(
  app: App,
  provider?: string,
  cwd = app.folderParams.cwd,
): Promise<void> {
  const { client, context, env } = app;
  const initial = provider ?? (await client.persist("config/read", { cwd, env })).provider;
  const use = (model: string) =>
    context
      ? changeModel(context, { model })
      : client.request("config/set", { cwd, env, key: "model", value: model });
  await showDialog((close) => (
    <Dialog title={texts.setUpModel()} onClose={() => close()}>
      <ModelSetup cwd={cwd} initial={initial} onModel={(model) => use(model).then(() => close())} />
    </Dialog>
  ));
  settle();
}
