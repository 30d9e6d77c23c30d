import { type Result, addUsage, noUsage } from "#protocol";
import type { Journal } from "../../../journal/journal.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { MeteredModels } from "./meter.ts";

type Row = Result<"usage/get">["rows"][number];

/** A rewind gives no money back, and a fork has spent none of its original's. */
async function rowsOf(journal: Journal): Promise<Row[]> {
  const rows = new Map<string, Row>();
  await journal.scan(({ type, payload }) => {
    if (type === "session.forked") rows.clear();
    if (type !== "usage.updated") return;
    const { role, model, usage } = payload.spent;
    const key = `${role} ${model}`;
    const row = rows.get(key) ?? { role, model, requests: 0, usage: noUsage };
    rows.set(key, { ...row, requests: row.requests + 1, usage: addUsage(row.usage, usage) });
  });
  return [...rows.values()];
}

export const cost = (sessions: Sessions, meter: MeteredModels): Feature => ({
  methods: {
    async "usage/get"({ sessionId }) {
      const journal = sessionId === undefined ? undefined : sessions.get(sessionId).journal;
      return {
        total: journal?.state.usage ?? noUsage,
        rows: journal ? await rowsOf(journal) : [],
        today: meter.spentToday,
      };
    },
  },
});
