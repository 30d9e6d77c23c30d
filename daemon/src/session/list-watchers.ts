import type { Notification } from "#protocol";
import type { Peer } from "./feature.ts";

/** The clients that show a list. Each is told of one change, and asks again if it still cares. */
export class ListWatchers {
  private peers = new Set<Peer>();

  constructor(private readonly list: Notification<"list/changed">["list"]) {}

  add(peer: Peer): void {
    this.peers = new Set([...this.peers, peer].filter(({ closed }) => !closed.aborted));
  }

  get isEmpty(): boolean {
    return [...this.peers].every(({ closed }) => closed.aborted);
  }

  tell(): void {
    for (const peer of this.peers)
      if (!peer.closed.aborted) peer.notify("list/changed", { list: this.list });
    this.peers.clear();
  }
}
