// The supervisor's guidance.
import type { Payload } from "#protocol";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { texts } from "#protocol/messages/tui/transcript";
import type { Extension } from "../app/extension.ts";
import { bold, indent, muted, span, wrap } from "../text/styled.ts";

const occasions: Record<Payload<"supervisor.checked">["reason"], () => string> = {
  plan: texts.onPlan,
  failures: texts.onFailures,
  repetition: texts.onRepetition,
  stalled: texts.onStall,
  change: texts.onChange,
  step: texts.onStep,
  question: texts.onQuestion,
  done: texts.onDone,
};

export const supervisor: Extension = {
  eventCards: {
    "supervisor.checked": ({ reason, guidance, error }, layout) => {
      if (error || !guidance) return [];
      const lines = guidance.split("\n");
      const rowsOf = (line: string) => wrap([span(line, { color: "warning" })], layout.width - 2);
      return [
        ...layout.heading(
          [bold(conversationTexts.supervisor()), muted(` ${occasions[reason]()}`)],
          "warning",
          "◆",
        ),
        ...indent(layout.fold(lines, rowsOf, 12)),
      ];
    },
  },
  callCards: { ask_supervisor: ({ result }) => (result?.status === "completed" ? [] : undefined) },
};
