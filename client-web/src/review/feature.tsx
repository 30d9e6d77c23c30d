import { diffScopeIn, restoredSummary } from "#protocol/core";
import { texts } from "#protocol/messages/app/review";
import { type Feature, showPanel } from "../app/index.ts";
import { Fold, Output } from "../conversation/fold.tsx";
import { lazy } from "../ui/index.ts";
import { ReviewStrip } from "./strip.tsx";
import { rewind, takeBackActions } from "./take-back.ts";

export const review: Feature = {
  panels: {
    review: {
      title: texts.title,
      icon: "diff",
      order: 10,
      shortcut: "mod+shift+g",
      View: lazy(async () => (await import("./panel.tsx")).ReviewPanel),
    },
    file: {
      title: texts.file,
      icon: "file",
      order: 15,
      View: lazy(async () => (await import("./file-panel.tsx")).FilePanel),
    },
  },
  slots: { dock: ReviewStrip },
  sessionActions: (context) => (context.session.isUnused ? [] : takeBackActions(context)),
  commands: {
    changes: (context) => showPanel(context, "review"),
    diff: (context, argument) => showPanel(context, "review", { of: diffScopeIn(argument) }),
    rewind,
  },
  eventCards: {
    "changes.restored"(restored) {
      const { title, count, names } = restoredSummary(restored);
      return (
        <Fold icon={restored.action === "redo" ? "redo" : "undo"} title={title} outcome={count}>
          <Output text={names || count} />
        </Fold>
      );
    },
  },
};
