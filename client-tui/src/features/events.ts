// Cards for the events that every session has.
import { type Payload, duration, withSlashCommands } from "#protocol";
import type { Extension } from "../app/extension.ts";
import { type Line, bold, indent, muted, span, wrap } from "../text/styled.ts";
import type { CardLayout } from "../transcript/card.ts";

function turnEnd(
  { status, message, blocker }: Payload<"turn.completed">,
  layout: CardLayout,
): Line[] {
  if (status === "success") return [];
  if (status === "cancelled") return layout.notice("Interrupted", "muted", "■");
  if (!blocker)
    return layout.notice(
      withSlashCommands(message ?? status.replaceAll("_", " ")),
      status === "failed" ? "danger" : "warning",
      "✗",
    );
  const details = [[muted(blocker.evidence ?? "")], [bold(blocker.question ?? "")]].filter(
    ([part]) => part?.text,
  );
  return [
    ...layout.notice(`Blocked: ${blocker.summary}`, "warning", "!"),
    ...indent(details.flatMap((line) => wrap(line, layout.width - 2))),
  ];
}

export const events: Extension = {
  eventCards: {
    "turn.completed": turnEnd,
    "session.forked": ({ from }, layout) => layout.notice(`Forked from ${from}`),
    "conversation.rewound": (_, layout) => layout.notice("The conversation was rewound to here"),
    "turn.resumed": (_, layout) => layout.notice("Continued after an interruption"),
    warning: ({ message }, layout) => layout.notice(withSlashCommands(message), "warning", "!"),
    "provider.retry": ({ reason, attempt, maxAttempts, delayMs }, layout) =>
      layout.notice(
        `${reason.replace(/\.$/, "")}. Trying again in ${duration(Math.max(1000, delayMs))} (${attempt} of ${maxAttempts})`,
        "warning",
        "↻",
      ),
    "model.response.completed": ({ cutOff, interrupted }, layout) => {
      if (interrupted) return layout.notice("The reply was cut off here");
      return cutOff
        ? layout.notice("The reply reached the model's output limit", "warning", "!")
        : [];
    },
    "verification.completed": ({ command, success, stdout, stderr }, layout) => [
      ...layout.heading(
        [bold("Verify "), span(command), muted(success ? " · passed" : " · failed")],
        success ? "success" : "danger",
      ),
      ...(success ? [] : layout.output(stdout + stderr, "end")),
    ],
  },
};
