import type { PageState } from "#protocol/client/page";
import { texts } from "#protocol/messages/app/shell";
import { useApp } from "../app/index.ts";
import type { Host } from "../host/host.ts";
import { Button, Loading, OrcaMark, Spinner, type Store, useStore } from "../ui/index.ts";

/** The whole page, while it has no daemon to show. */
export function Connecting({ host, link }: { host: Host; link: Store<PageState> }) {
  const { kind } = useStore(link);
  const needsLink = kind === "needsLink";
  return (
    <main class="frame">
      {kind === "connected" ? (
        <Loading label={texts.connecting()} />
      ) : (
        <div class="state gate">
          <OrcaMark size={64} />
          <h1>{needsLink ? texts.needsLink() : texts.away()}</h1>
          <p class="muted">{needsLink ? texts.needsLinkHint() : texts.awayHint()}</p>
          <div>
            <Button icon="refresh" onClick={() => host.reload()}>
              {texts.reload()}
            </Button>
          </div>
        </div>
      )}
    </main>
  );
}

/** What is on the screen stays readable, and what is sent waits for the daemon. */
export function LinkBanner() {
  const link = useStore(useApp().link);
  return (
    <div role="status">
      {link.kind === "reconnecting" && (
        <p class="link-banner row">
          {!link.wasStopped && <Spinner />}
          {link.wasStopped ? texts.stopped() : texts.reconnecting()}
        </p>
      )}
    </div>
  );
}
