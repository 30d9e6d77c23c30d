import { render } from "preact";
import type { PageState } from "#protocol/client/page";
import { AppContext, type Feature } from "../app/index.ts";
import { PageApp } from "../app/page-app.ts";
import type { Host } from "../host/host.ts";
import { Failed, Store, attempt } from "../ui/index.ts";
import { listenForShortcuts } from "./actions.ts";
import { Connecting } from "./connection.tsx";
import { Frame } from "./frame.tsx";
import { applyTheme } from "./theme.tsx";
import "./shell.css";

export async function mount(host: Host, features: Feature[]): Promise<void> {
  const link = new Store<PageState>({ kind: "connected" });
  applyTheme(host);
  render(<Connecting host={host} link={link} />, document.body);
  try {
    const client = await host.connect((state) => link.set(state));
    // Drafts and the address outlive a reload, so an upgrade need not ask.
    link.subscribe(({ kind }) => kind === "outdated" && host.reload());
    const app = new PageApp(host, client, link, features);
    listenForShortcuts(app);
    for (const feature of features) void attempt(() => feature.onStart?.(app));
    render(
      <AppContext.Provider value={app}>
        <Frame />
      </AppContext.Provider>,
      document.body,
    );
  } catch (error) {
    if (link.value.kind === "needsLink") return;
    render(
      <main class="frame">
        <Failed error={error} onRetry={() => host.reload()} />
      </main>,
      document.body,
    );
  }
}
