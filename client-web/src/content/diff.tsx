import { Fragment } from "preact";
import { useMemo } from "preact/hooks";
import { withVisibleControls } from "#protocol/core";
import { lazy } from "../ui/index.ts";
import { filesOf } from "./diff-lines.ts";
import "./diff.css";

/** One file's hunks, unified or side by side. */
export const Diff = lazy(async () => (await import("./diff-view.tsx")).DiffView);

/** The text of a whole diff, as a call or an approval has it. Any other text is shown as it is. */
export function DiffText({ diff, path }: { diff: string; path: string }) {
  const files = useMemo(() => filesOf(diff), [diff]);
  if (files.length === 0)
    return (
      <pre class="diff-other verbatim">{withVisibleControls(diff.replaceAll("\r\n", "\n"))}</pre>
    );
  return (
    <>
      {files.map((file, index) => (
        <Fragment key={index}>
          {files.length > 1 && <p class="diff-head row mono">{withVisibleControls(file.path)}</p>}
          <Diff path={file.path || path} hunks={file.hunks} />
        </Fragment>
      ))}
    </>
  );
}

export const DiffStat = ({ added, removed }: { added: number; removed: number }) => (
  <span class="diff-stat">
    <span class="toned" data-tone="success">
      +{added}
    </span>
    <span class="toned" data-tone="danger">
      −{removed}
    </span>
  </span>
);
