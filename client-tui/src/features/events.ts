// Cards for the events that every session has.
import { type Payload, duration, withSlashCommands } from "#protocol";
import { turnStatuses } from "#protocol/messages/common/states/turn";
import { workStatuses } from "#protocol/messages/common/states/work";
import { texts } from "#protocol/messages/tui/transcript";
import type { Extension } from "../app/extension.ts";
import { type Line, bold, indent, muted, span, wrap } from "../text/styled.ts";
import type { CardLayout } from "../transcript/card.ts";

function turnEnd(
  { status, message, blocker }: Payload<"turn.completed">,
  layout: CardLayout,
): Line[] {
  if (status === "success") return [];
  if (status === "cancelled") return layout.notice(texts.interrupted(), "muted", "■");
  if (!blocker)
    return layout.notice(
      withSlashCommands(message ?? turnStatuses[status]()),
      status === "failed" ? "danger" : "warning",
      "✗",
    );
  const details = [[muted(blocker.evidence ?? "")], [bold(blocker.question ?? "")]].filter(
    ([part]) => part?.text,
  );
  return [
    ...layout.notice(texts.blocked({ summary: blocker.summary }), "warning", "!"),
    ...indent(details.flatMap((line) => wrap(line, layout.width - 2))),
  ];
}

export const events: Extension = {
  eventCards: {
    "turn.completed": turnEnd,
    "session.forked": ({ from }, layout) => layout.notice(texts.forked({ id: from })),
    "conversation.rewound": (_, layout) => layout.notice(texts.rewound()),
    "turn.resumed": (_, layout) => layout.notice(texts.continued()),
    warning: ({ message }, layout) => layout.notice(withSlashCommands(message), "warning", "!"),
    "provider.retry": ({ reason, attempt, maxAttempts, delayMs }, layout) =>
      layout.notice(
        texts.retrying({
          reason: reason.replace(/[.。]$/, ""),
          delay: duration(Math.max(1000, delayMs)),
          attempt,
          attempts: maxAttempts,
        }),
        "warning",
        "↻",
      ),
    "model.response.completed": ({ cutOff, interrupted }, layout) => {
      if (interrupted) return layout.notice(texts.replyCutOff());
      return cutOff ? layout.notice(texts.outputLimit(), "warning", "!") : [];
    },
    "verification.completed": ({ command, success, stdout, stderr }, layout) => [
      ...layout.heading(
        [
          bold(`${texts.verify()} `),
          span(command),
          muted(` · ${success ? texts.passed() : workStatuses.failed()}`),
        ],
        success ? "success" : "danger",
      ),
      ...(success ? [] : layout.output(stdout + stderr, "end")),
    ],
  },
};
