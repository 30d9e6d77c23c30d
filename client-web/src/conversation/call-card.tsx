import { useMemo } from "preact/hooks";
import { type ActionKind, type CallItem, oneLine, summaryOfCall } from "#protocol/core";
import { texts } from "#protocol/messages/app/conversation";
import { useSession } from "../app/index.ts";
import { DiffStat, DiffText, Thumbnail, statOf } from "../content/index.ts";
import { Callout, type IconName } from "../ui/index.ts";
import { Box, Fold, Output } from "./fold.tsx";

/** A command that is longer, or has several lines, is shown whole when its card is open. */
const MAX_TARGET_LENGTH = 60;

const icons: Record<ActionKind, IconName> = {
  read: "file",
  write: "pencil",
  shell: "terminal",
  network: "globe",
  agent: "agents",
};

export function CallCard({ call }: { call: CallItem }) {
  const { state } = useSession().session;
  const { request, result, phase } = call;
  const { title, target, tone, remark, output, keep } = summaryOfCall(call, state.cwd);
  const diff = result?.diff;
  const stat = useMemo(() => diff && statOf(diff), [diff]);
  const isWaiting = [...state.approvals, ...state.questions].some(
    ({ callId }) => callId === request.id,
  );
  const hasFailed = result?.status === "failed" || Boolean(result?.exitCode);
  const isCut = target.length > MAX_TARGET_LENGTH || target.includes("\n");
  return (
    <Fold
      icon={request.name === "grep" || request.name === "glob" ? "search" : icons[request.action]}
      title={title}
      target={oneLine(target, 300)}
      tone={hasFailed ? "danger" : isWaiting ? "warning" : tone === "success" ? "faint" : tone}
      outcome={stat ? <DiffStat {...stat} /> : isWaiting ? texts.waiting() : remark}
      isWorking={phase === "running" && !isWaiting}
      startsOpen={Boolean(diff || result?.images?.length || (output && (hasFailed || !result)))}
    >
      {isCut && <Output text={target} />}
      {diff ? (
        <Box>
          <DiffText diff={diff} path={target} />
        </Box>
      ) : output.trim() ? (
        <Output text={output} keep={keep} />
      ) : (
        <p class="faint small">{texts.noOutput()}</p>
      )}
      {result?.warnings?.map((warning) => (
        <Callout key={warning} tone="warning">
          {warning}
        </Callout>
      ))}
      {result?.images && (
        <div class="row wrap">
          {result.images.map((id) => (
            <Thumbnail key={id} image={{ type: "image", id }} />
          ))}
        </div>
      )}
    </Fold>
  );
}
