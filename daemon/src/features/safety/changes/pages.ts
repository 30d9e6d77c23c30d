// Answers that may be larger than a frame. The rest of one is worked out only as it is asked for.
import { ErrorCode, OrcaError } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { newId } from "../../../base/ids.ts";
import type { Peer } from "../../../session/feature.ts";

/** An older answer of the same client is dropped, as it may hold a large file in memory. */
const MAX_OPEN = 4;

export class Pages<Item> {
  private readonly open = new WeakMap<Peer, Map<string, AsyncIterator<Item>>>();

  constructor(
    private readonly pageSize: number,
    private readonly sizeOf: (item: Item) => number,
  ) {}

  /** A page ends with the item that fills it. */
  async first(peer: Peer, rest: AsyncIterator<Item>) {
    const items: Item[] = [];
    for (let size = 0; size < this.pageSize && !peer.closed.aborted;) {
      const next = await rest.next();
      if (next.done) return { items };
      items.push(next.value);
      size += this.sizeOf(next.value);
    }
    const nextCursor = newId("page");
    const earlier = [...(this.open.get(peer) ?? [])].slice(1 - MAX_OPEN);
    this.open.set(peer, new Map([...earlier, [nextCursor, rest]]));
    return { items, nextCursor };
  }

  next(peer: Peer, cursor: string) {
    const rest = this.open.get(peer)?.get(cursor);
    this.open.get(peer)?.delete(cursor);
    if (rest) return this.first(peer, rest);
    throw new OrcaError(undoMessages.diffExpired(), ErrorCode.notFound);
  }
}
