import { watch } from "node:fs";
import type { Peer } from "../../../session/feature.ts";

const SETTINGS_FILE = /\.(toml|json)$/;
/** An editor saves in several steps. */
const SETTLE_MS = 50;

const watching = new WeakSet<Peer>();

/** It watches the files, so that it also hears of a change made by hand. */
export function watchSettings(home: string, peer: Peer): void {
  if (watching.has(peer)) return;
  let timer: NodeJS.Timeout | undefined;
  const watcher = watch(home, { signal: peer.closed, persistent: false }, (_, name) => {
    if (!SETTINGS_FILE.test(name ?? "")) return;
    clearTimeout(timer);
    timer = setTimeout(() => peer.closed.aborted || peer.notify("config/changed", {}), SETTLE_MS);
  });
  watcher.on("error", () => watching.delete(peer));
  watching.add(peer);
}
