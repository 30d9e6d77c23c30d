import { noUsage } from "#protocol";
import type { Journal } from "../../../journal/journal.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Store } from "../../../store/store.ts";
import { History, type Row, withRequest } from "./history.ts";
import type { MeteredModels } from "./meter.ts";

/** A rewind gives no money back, and a fork has spent none of its original's. */
async function rowsOf(journal: Journal): Promise<Row[]> {
  let rows: Row[] = [];
  await journal.scan(({ type, payload }) => {
    if (type === "session.forked") rows = [];
    if (type === "usage.updated") rows = withRequest(rows, payload.spent);
  });
  return rows;
}

export function cost(sessions: Sessions, meter: MeteredModels, store: Store): Feature {
  const history = new History(store, meter);
  return {
    onAppend({ type, payload }, { parentId }) {
      // What a subagent spends is recorded again in its root.
      if (type === "usage.updated" && !parentId) history.add(payload.spent);
    },

    methods: {
      async "usage/get"({ sessionId }) {
        const journal = sessionId === undefined ? undefined : sessions.get(sessionId).journal;
        return {
          total: journal?.state.usage ?? noUsage,
          rows: journal ? await rowsOf(journal) : [],
          today: meter.spentToday,
        };
      },
      "usage/history": ({ days }) => ({ days: history.latest(days) }),
    },
  };
}
