import type { Feature } from "../../session/feature.ts";

export const permissions = (): Feature => ({
  authorise({ intent, turn }) {
    const { mode } = turn.journal.state.settings;
    return mode === "full-auto" || intent.action === "read"
      ? undefined
      : `The ${mode} mode allows only reads.`;
  },
});
