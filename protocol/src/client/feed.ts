import { connectionTexts } from "../messages/common/connection.ts";
import { ErrorCode, OrcaError } from "../wire/errors.ts";
import type { SessionEvent } from "../wire/events/index.ts";
import type { SessionState } from "../wire/shapes.ts";
import type { Client } from "./client.ts";
import { followSession } from "./follow.ts";

interface Update {
  event: SessionEvent;
  /** After the event. */
  state: SessionState;
}

export interface Feed {
  /** As it stood when the feed began. */
  initial: SessionState;
  /** Rejects once the session can no longer be followed, or can make no progress. */
  next(): Promise<Update>;
  stop: () => void;
}

/** A session's events, to be read one at a time. Those that come before they are asked for wait. */
export async function openFeed(client: Client, sessionId: string): Promise<Feed> {
  let [reading, arrived]: [Update[], Update[]] = [[], []];
  let failure: { error: unknown } | undefined;
  let wake = () => {};
  const fail = (error: unknown) => {
    failure ??= { error };
    wake();
  };
  const following = await followSession(client, sessionId, {
    onLost: fail,
    onEvent(event, state) {
      if (event.type === "session.deleted") fail(new OrcaError(connectionTexts.sessionDeleted()));
      else if (event.type === "storage.failed")
        fail(new OrcaError(event.payload.message, ErrorCode.storage));
      else arrived.push({ event, state });
      wake();
    },
  });
  return {
    initial: following.state,
    stop() {
      following.stop();
      fail(new OrcaError(connectionTexts.notFollowed()));
    },
    async next() {
      for (;;) {
        if (reading.length === 0) [reading, arrived] = [arrived.reverse(), []];
        const update = reading.pop();
        if (update) return update;
        if (failure) throw failure.error;
        await new Promise<void>((resolve) => (wake = resolve));
      }
    },
  };
}
