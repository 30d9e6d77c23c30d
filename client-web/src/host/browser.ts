import { connectPage } from "#protocol/client/page";
import { hrefOf, routeOf } from "../app/route.ts";
import { countShower } from "./count.ts";
import type { Host } from "./host.ts";

/** So that no history entry, bookmark or screenshot holds it. */
function takeTicket(): string | undefined {
  const { path, query } = routeOf(location.hash);
  const { ticket, ...rest } = query;
  if (ticket !== undefined) history.replaceState(null, "", hrefOf(path, rest));
  // Any site can open this address, and must not choose where a session starts.
  else if ((path[0] ?? "new") === "new" && rest.cwd) history.replaceState(null, "", hrefOf(path));
  return ticket;
}

export function browserHost(): Host {
  const ticket = takeTicket();
  // A new link that is pasted into this tab changes only the fragment, which loads nothing.
  addEventListener("hashchange", (event) => {
    if (!routeOf(location.hash).query.ticket) return;
    event.stopImmediatePropagation();
    location.reload();
  });
  // Without the worker, the page lacks only its own words for a daemon that is away.
  if ("serviceWorker" in navigator)
    addEventListener("load", () => void navigator.serviceWorker.register("sw.js").catch(() => {}));

  return {
    connect: (onState) =>
      connectPage({ url: location.origin, ticket, storage: localStorage, onState }),
    storage: localStorage,
    onStorageChange: (listener) => addEventListener("storage", ({ key }) => listener(key)),
    ownsTheme: false,
    openLink: (url) => void open(url, "_blank", "noopener,noreferrer"),
    copy: (text) => navigator.clipboard.writeText(text),
    saveFile(name, content) {
      const href = URL.createObjectURL(content);
      Object.assign(document.createElement("a"), { href, download: name }).click();
      URL.revokeObjectURL(href);
    },
    reload: () => location.reload(),
    showCount: countShower(),
    notifier: async () => (await import("./notifier.ts")).notifier,
  };
}
