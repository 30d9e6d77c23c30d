import { useMemo, useRef, useState } from "preact/hooks";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { FileDiff } from "#protocol/core";
import { texts } from "#protocol/messages/app/review-panel";
import { DiffStat } from "../content/index.ts";
import { IconButton, pick } from "../ui/index.ts";
import { FileCard } from "./file-card.tsx";
import type { Changes } from "./live.ts";
import type { Reviewing } from "./reviewing.ts";
import { Verdicts } from "./verdicts.tsx";

/** More files than this start as a list. */
const MAX_OPEN_FILES = 15;
/** A larger change starts folded, as does a deleted file. */
const MAX_OPEN_LINES = 1000;

/** A path is there twice if the user's edits overlapped the agent's. */
const keyOf = (file: FileDiff, index: number, files: FileDiff[]) =>
  files[index - 1]?.path === file.path ? `${file.path}\0${file.revision}` : file.path;

export function FileList({ reviewing, changes }: { reviewing: Reviewing; changes: Changes }) {
  const { files, count, stat } = changes;
  const list = useRef<VirtualizerHandle>(null);
  const [areOpen, setAllOpen] = useState(count <= MAX_OPEN_FILES);
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const isOpen = ({ path, status, added, removed }: FileDiff) =>
    chosen.get(path) ?? (areOpen && status !== "deleted" && added + removed <= MAX_OPEN_LINES);
  const setOpen = ({ path }: FileDiff, value: boolean) =>
    setChosen(new Map(chosen).set(path, value));
  const latest = useRef(files);
  latest.current = files;
  const rows = useMemo(
    () => files.map((file, index) => ({ file, key: keyOf(file, index, files) })),
    [files],
  );

  function toggleAll() {
    setAllOpen(!areOpen);
    setChosen(new Map());
  }
  async function goToFile() {
    const offers = files.map((file) => ({ label: file.path, value: file }));
    const picked = await pick({ title: texts.goToFile(), offers });
    if (!picked) return;
    setOpen(picked, true);
    list.current?.scrollToIndex(latest.current.findIndex(({ path }) => path === picked.path));
  }
  return (
    <>
      <div class="review-summary row">
        <span class="review-counts row wrap grow small">
          {texts.files({ count })}
          <DiffStat {...stat} />
        </span>
        <span class="review-verdicts">
          <IconButton small icon="search" label={texts.goToFile()} onClick={() => goToFile()} />
          <IconButton
            small
            icon={areOpen ? "fold" : "unfold"}
            label={areOpen ? texts.foldAll() : texts.unfoldAll()}
            onClick={toggleAll}
          />
          <Verdicts reviewing={reviewing} />
        </span>
      </div>
      <div class="review-scroller">
        <Virtualizer ref={list} data={rows} bufferSize={400}>
          {({ file, key }: (typeof rows)[number]) => (
            <FileCard
              key={key}
              reviewing={reviewing}
              file={file}
              isOpen={isOpen(file)}
              onToggle={() => setOpen(file, !isOpen(file))}
            />
          )}
        </Virtualizer>
      </div>
    </>
  );
}
