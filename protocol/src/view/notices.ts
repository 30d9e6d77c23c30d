// The stored events that a transcript tells in a line.
import { texts } from "../messages/common/notices.ts";
import { turnStatuses } from "../messages/common/states/turn.ts";
import { type Tone, duration, withSlashCommands } from "../text/format.ts";
import type { Payload, StoredEvent } from "../wire/events/index.ts";

export interface Notice {
  text: string;
  tone: Tone;
  /** More, for whoever asks. */
  detail?: string;
}

const notice = (text: string, tone: Tone = "muted", detail?: string): Notice => ({
  text,
  tone,
  detail,
});

function turnEnd({ status, message, blocker }: Payload<"turn.completed">): Notice | undefined {
  if (status === "success") return undefined;
  if (status === "cancelled") return notice(texts.interrupted());
  if (blocker) {
    const lines = [texts.blocked({ summary: blocker.summary }), blocker.evidence, blocker.question];
    return notice(lines.filter(Boolean).join("\n"), "warning");
  }
  return notice(
    withSlashCommands(message ?? texts.ended({ status: turnStatuses[status]() })),
    status === "failed" ? "danger" : "warning",
  );
}

export function noticeOf({ type, payload }: StoredEvent): Notice | undefined {
  switch (type) {
    case "turn.completed":
      return turnEnd(payload);
    case "session.forked":
      return notice(texts.forked({ id: payload.from }));
    case "conversation.rewound":
      return notice(texts.rewound());
    case "turn.resumed":
      return notice(texts.resumed());
    case "warning":
      return notice(withSlashCommands(payload.message), "warning");
    case "provider.retry": {
      const { attempt, maxAttempts: attempts } = payload;
      const reason = payload.reason.replace(/[.。]$/, "");
      const delay = duration(Math.max(1000, payload.delayMs));
      return notice(texts.retry({ reason, delay, attempt, attempts }), "warning");
    }
    case "model.response.completed":
      if (payload.interrupted) return notice(texts.replyCutOff());
      return payload.cutOff ? notice(texts.outputLimit(), "warning") : undefined;
    case "verification.completed": {
      const { command, success, stdout, stderr } = payload;
      return success
        ? notice(texts.verified({ command }), "success")
        : notice(texts.notVerified({ command }), "danger", stdout + stderr);
    }
    case "context.compacted": {
      const { reason, beforeMessages: count, handoff } = payload;
      return notice(texts.compacted({ count, reason }), "muted", handoff);
    }
    case "context.setAside":
      return notice(texts.setAside({ part: payload.part, reason: payload.reason }), "warning");
    case "supervisor.checked":
      if (payload.error) return notice(texts.supervisorFailed({ error: payload.error }));
      return payload.reason === "done" && !payload.guidance ? notice(texts.noFault()) : undefined;
    default:
      return undefined;
  }
}
