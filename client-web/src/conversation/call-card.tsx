import { useMemo } from "preact/hooks";
import {
  type ActionKind,
  type CallItem,
  firstChangedLine,
  inert,
  oneLine,
  summaryOfCall,
} from "#protocol/core";
import { texts } from "#protocol/messages/app/conversation";
import { useSession } from "../app/index.ts";
import { DiffStat, DiffText, Thumbnail, statOf } from "../content/index.ts";
import { Callout, type IconName } from "../ui/index.ts";
import { FileLink } from "./file-link.tsx";
import { type FileReference, fileNamedBy } from "./file-reference.ts";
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

const fileTools = new Set(["read_file", "code_outline", "edit", "write_file"]);

/** The one file that a call read or wrote, at its first change. */
function fileOf({ request, result }: CallItem): FileReference | undefined {
  if (!fileTools.has(request.name) || result?.status !== "completed") return undefined;
  const start = result.diff?.search(/^@@ /m) ?? -1;
  const hunk = start < 0 ? undefined : result.diff?.slice(start);
  return { path: request.target, line: hunk ? firstChangedLine(hunk) : undefined };
}

/** A search's results, where a line starts with its file. */
const Found = ({ text }: { text: string }) => (
  <Box>
    <pre class="output verbatim">
      {inert(text)
        .trimEnd()
        .split(/^([^\s:]+(?::\d+)?)(?=:|$)/m)
        .map((part, index) =>
          index % 2 ? (
            <FileLink key={index} file={fileNamedBy(part)}>
              {part}
            </FileLink>
          ) : (
            part
          ),
        )}
    </pre>
  </Box>
);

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
  const isSearch = request.name === "grep" || request.name === "glob";
  const file = fileOf(call);
  return (
    <Fold
      icon={isSearch ? "search" : icons[request.action]}
      title={title}
      target={oneLine(target, 300)}
      tone={hasFailed ? "danger" : isWaiting ? "warning" : tone === "success" ? "faint" : tone}
      outcome={stat ? <DiffStat {...stat} /> : isWaiting ? texts.waiting() : remark}
      isWorking={phase === "running" && !isWaiting}
      startsOpen={Boolean(diff || result?.images?.length || (output && (hasFailed || !result)))}
    >
      {file ? (
        <p class="mono small truncate">
          <FileLink file={file}>{inert(target)}</FileLink>
        </p>
      ) : (
        isCut && <Output text={target} />
      )}
      {diff ? (
        <Box>
          <DiffText diff={diff} path={target} />
        </Box>
      ) : !output.trim() ? (
        <p class="faint small">{texts.noOutput()}</p>
      ) : isSearch ? (
        <Found text={output} />
      ) : (
        <Output text={output} keep={keep} />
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
