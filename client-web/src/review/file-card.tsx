import {
  type FileDiff,
  firstChangedLine,
  pathOnOneLine,
  withVisibleControls,
} from "#protocol/core";
import { texts } from "#protocol/messages/app/review-panel";
import { DiffStat } from "../content/index.ts";
import { Badge, Icon, IconButton } from "../ui/index.ts";
import { FileBody } from "./file-body.tsx";
import { openFile } from "./open-file.ts";
import type { Reviewing } from "./reviewing.ts";
import { Verdicts } from "./verdicts.tsx";

/** Where there is no room for all of it, the folders give way before the name does. */
export function PathName({ path }: { path: string }) {
  const shown = withVisibleControls(pathOnOneLine(path));
  const start = shown.lastIndexOf("/") + 1;
  return (
    <span class="review-path" title={shown}>
      <span class="truncate faint">{shown.slice(0, start)}</span>
      <span class="truncate">{shown.slice(start)}</span>
    </span>
  );
}

function Status({ file: { status, movedFrom } }: { file: FileDiff }) {
  if (movedFrom) return <Badge>{texts.renamed()}</Badge>;
  if (status === "added") return <Badge tone="success">{texts.added()}</Badge>;
  return status === "deleted" ? <Badge tone="danger">{texts.deleted()}</Badge> : null;
}

interface Props {
  reviewing: Reviewing;
  file: FileDiff;
  isOpen: boolean;
  onToggle: () => void;
}

export function FileCard({ reviewing, file, isOpen, onToggle }: Props) {
  const { path, status, added, removed, hunks } = file;
  const line = status === "modified" && hunks[0] ? firstChangedLine(hunks[0].text) : undefined;
  return (
    <div class="review-file" role="group" aria-label={path}>
      <div class="review-file-head row">
        <button type="button" class="row grow" aria-expanded={isOpen} onClick={onToggle}>
          <Icon name={isOpen ? "chevronDown" : "chevronRight"} />
          <PathName path={path} />
          <Status file={file} />
          {added + removed > 0 && <DiffStat added={added} removed={removed} />}
        </button>
        {status !== "deleted" && (
          <IconButton
            small
            icon="file"
            label={texts.open({ path })}
            onClick={() => openFile(reviewing.context, path, line)}
          />
        )}
        <Verdicts reviewing={reviewing} file={file} />
      </div>
      {isOpen && <FileBody reviewing={reviewing} file={file} />}
    </div>
  );
}
