// Other models' views of the work: the supervisor's, and those of read-only subagents.
import type { Payload } from "#protocol";
import type { Extension } from "../app/extension.ts";
import { bold, indent, muted, span, wrap } from "../text/styled.ts";

const occasions: Record<Payload<"supervisor.checked">["reason"], string> = {
  plan: "on the new plan",
  failures: "after three failed calls",
  repetition: "on a repeated call",
  stalled: "after twelve steps without progress",
  change: "on a change",
  step: "on a step",
  question: "on the agent's question",
  done: "on the finished work",
};

export const secondOpinions: Extension = {
  eventCards: {
    "supervisor.checked": ({ reason, guidance, error }, layout) => {
      if (error) return layout.notice(`The supervisor could not check the work: ${error}`);
      if (!guidance) return reason === "done" ? layout.notice("The supervisor found no fault") : [];
      const lines = guidance.split("\n");
      const rowsOf = (line: string) => wrap([span(line, { color: "warning" })], layout.width - 2);
      return [
        ...layout.heading([bold("Supervisor"), muted(` ${occasions[reason]}`)], "warning", "◆"),
        ...indent(layout.fold(lines, rowsOf, 12)),
      ];
    },
  },
  callCards: { ask_supervisor: ({ result }) => (result?.status === "completed" ? [] : undefined) },
};
