import { useState } from "preact/hooks";
import { type GitFileDiff, withVisibleControls } from "#protocol/core";
import { texts } from "#protocol/messages/app/worktrees";
import { Diff, DiffStat } from "../content/index.ts";
import { Icon } from "../ui/index.ts";
import "./worktrees.css";

type Layout = "unified" | "split";

/** Its lines are drawn only while it is open. */
function File(props: {
  file: GitFileDiff;
  layout?: Layout;
  isOpen: boolean;
  onToggle: () => void;
}) {
  const { file, layout, isOpen, onToggle } = props;
  return (
    <div class="worktree-file card">
      <button type="button" class="row" aria-expanded={isOpen} onClick={onToggle}>
        <Icon name={isOpen ? "chevronDown" : "chevronRight"} />
        <code class="grow truncate">{withVisibleControls(file.path)}</code>
        <DiffStat {...file} />
      </button>
      {isOpen &&
        (file.hunks.length > 0 ? (
          <Diff path={file.path} hunks={file.hunks} layout={layout} />
        ) : (
          <p class="faint small">{texts.noLines()}</p>
        ))}
    </div>
  );
}

/** One path as each of several worktrees has changed it. They open and close together. */
export function FileRow(props: {
  files: (GitFileDiff | undefined)[];
  layout?: Layout;
  startsOpen: boolean;
}) {
  const [isOpen, setOpen] = useState(props.startsOpen);
  return (
    <li class="worktree-columns">
      {props.files.map((file) =>
        file ? (
          <File
            file={file}
            layout={props.layout}
            isOpen={isOpen}
            onToggle={() => setOpen(!isOpen)}
          />
        ) : (
          <p class="worktree-unchanged faint small">{texts.unchanged()}</p>
        ),
      )}
    </li>
  );
}
