import { useEffect, useState } from "preact/hooks";
import { type Result, messageOf } from "#protocol/core";
import { serverTexts as texts } from "#protocol/messages/app/settings/servers";
import { type App, useApp } from "../app/index.ts";
import { Button, Callout, TextField } from "../ui/index.ts";
import { changing } from "./context.ts";
import { FormDialog } from "./parts.tsx";

export function LoginDialog(props: Result<"mcp/login"> & { name: string; close: () => void }) {
  const { name, loginId, url, close } = props;
  const app = useApp();
  const [redirectUrl, setRedirectUrl] = useState("");
  const [failure, setFailure] = useState<string>();
  const finish = (pasted?: string) =>
    app.client.request("mcp/finishLogin", { loginId, redirectUrl: pasted });
  useEffect(() => {
    changing(finish()).then(
      () => {
        app.notify(texts.loggedIn({ name }), "success");
        close();
      },
      (error: unknown) => setFailure(messageOf(error)),
    );
  }, []);
  return (
    <FormDialog
      title={texts.loginTitle({ name })}
      action={texts.finish()}
      submit={() => finish(redirectUrl.trim())}
      close={close}
    >
      <p class="muted verbatim">{texts.loginBody({ host: new URL(url).host })}</p>
      <Button icon="external" autofocus onClick={() => app.host.openLink(url)}>
        {texts.openLogin()}
      </Button>
      <TextField
        label={texts.pasted()}
        hint={texts.pastedHint()}
        mono
        value={redirectUrl}
        onInput={setRedirectUrl}
      />
      {failure && <Callout tone="danger">{failure}</Callout>}
    </FormDialog>
  );
}

export function ImportDialog(props: {
  folderParams: App["folderParams"];
  onSkipped: (reasons: string[]) => void;
  close: () => void;
}) {
  const app = useApp();
  const [file, setFile] = useState("");
  async function run() {
    const params = { ...props.folderParams, path: file.trim() || undefined };
    const { path, added, skipped } = await app.client.request("mcp/import", params);
    const names = added.join(", ");
    app.notify(names ? texts.imported({ names, path }) : texts.importedNone({ path }));
    props.onSkipped(skipped);
  }
  return (
    <FormDialog
      title={texts.importTitle()}
      action={texts.import()}
      submit={run}
      close={props.close}
    >
      <TextField
        label={texts.importFile()}
        hint={texts.importHint()}
        placeholder="~/.claude.json"
        autofocus
        mono
        value={file}
        onInput={setFile}
      />
    </FormDialog>
  );
}
