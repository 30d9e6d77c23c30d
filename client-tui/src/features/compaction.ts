import { texts } from "#protocol/messages/tui/transcript";
import type { Extension } from "../app/extension.ts";

const compactions = {
  auto: texts.compactedAuto,
  overflow: texts.compactedOverflow,
  manual: texts.compacted,
};

const setAside = {
  images: texts.imagesSetAside,
  results: texts.resultsSetAside,
  prompt: texts.promptSetAside,
};

export const compaction: Extension = {
  eventCards: {
    "context.compacted": ({ reason, beforeMessages, handoff }, layout) => {
      layout.folds = true;
      return [
        ...layout.notice(compactions[reason]({ count: beforeMessages })),
        ...(layout.isExpanded ? layout.output(handoff) : []),
      ];
    },
    "context.setAside": ({ part, reason }, layout) =>
      layout.notice(setAside[part]({ reason }), "warning", "!"),
  },
};
