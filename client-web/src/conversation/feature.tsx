import { oneLine } from "#protocol/core";
import { texts } from "#protocol/messages/app/conversation";
import type { Feature } from "../app/index.ts";
import { Markdown } from "../content/index.ts";
import { Fold, Output } from "./fold.tsx";
import { PlanCard } from "./plan.tsx";

export const conversation: Feature = {
  eventCards: {
    "plan.updated": (plan) => <PlanCard plan={plan} />,
    "supervisor.checked": ({ guidance }) =>
      guidance ? (
        <Fold icon="shield" title={texts.supervisor()} tone="warning" startsOpen>
          <Markdown text={guidance} />
        </Fold>
      ) : undefined,
    "recap.written": ({ text }) => (
      <Fold icon="book" title={texts.recap()} startsOpen>
        <Markdown text={text} />
      </Fold>
    ),
    "shell.completed": ({ command, exitCode, output }) => (
      <Fold
        icon="terminal"
        title={oneLine(command)}
        tone={exitCode ? "danger" : "faint"}
        outcome={exitCode ? texts.exit({ code: exitCode }) : undefined}
        startsOpen
      >
        <Output text={output.trim() ? output : texts.noOutput()} keep="end" />
      </Fold>
    ),
  },
  // The cards of the events above say the same.
  callCards: {
    update_plan: ({ result }) => (result?.status === "failed" ? undefined : null),
    ask_supervisor: ({ result }) => (result?.status === "completed" ? null : undefined),
  },
};
