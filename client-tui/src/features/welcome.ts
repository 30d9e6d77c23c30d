import { commandDescriptions } from "#protocol/messages/common/commands/description";
import { texts } from "#protocol/messages/tui/help";
import type { Extension } from "../app/extension.ts";
import { accent, indent, muted, pad } from "../text/styled.ts";

const tips = [
  ["/plan", texts.planTip],
  ["/resume", commandDescriptions.resume],
  ["/attach", texts.attachTip],
  ["shift+tab", texts.modeTip],
] as const;

/** Where to begin, for as long as the transcript is empty. */
export const welcome: Extension = {
  tail: ({ session }) =>
    session.transcript.items.length > 0
      ? []
      : indent(tips.map(([key, use]) => [...pad([accent(key)], 11), muted(use())])),
};
