import { plural } from "#protocol";
import type { Extension } from "../app/extension.ts";

const causes = {
  auto: ", near the end of the model's window",
  overflow: ", because they no longer fitted the model's window",
  manual: "",
};

const setAsideParts = {
  images: "the images",
  results: "the latest tool results",
  prompt: "the prompt",
};

export const compaction: Extension = {
  eventCards: {
    "context.compacted": ({ reason, beforeMessages, handoff }, layout) => {
      layout.folds = true;
      return [
        ...layout.notice(`Compacted ${plural(beforeMessages, "message")}${causes[reason]}`),
        ...(layout.isExpanded ? layout.output(handoff) : []),
      ];
    },
    "context.setAside": ({ part, reason }, layout) =>
      layout.notice(`Set aside ${setAsideParts[part]}: ${reason}`, "warning", "!"),
  },
};
