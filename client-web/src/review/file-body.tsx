// What an open file of the review shows, whichever kind it is.
import { useState } from "preact/hooks";
import { type FileDiff, readDiff, withVisibleControls } from "#protocol/core";
import { texts } from "#protocol/messages/app/review-panel";
import { texts as ui } from "#protocol/messages/app/ui";
import { Loaded, useRequest } from "../app/index.ts";
import { Button } from "../ui/index.ts";
import { FileLines } from "./file-lines.tsx";
import { savePatch } from "./patch.ts";
import { Picture } from "./picture.tsx";
import { type Reviewing, readSides } from "./reviewing.ts";

interface Props {
  reviewing: Reviewing;
  file: FileDiff;
}

const MASK = /\[orca:masked\]/;

/** Nobody pages through more, and splitting it into lines would hold up the page. */
const MAX_CHANGED_LINES = 20_000;

function Binary({ reviewing, file }: Props) {
  const { value, error } = useRequest(() => readSides(reviewing, file), [file.revision]);
  if (!value) return <p class="review-remark">{error ? texts.tooLargeOrBinary() : ui.loading()}</p>;
  const { before, after } = value;
  if (!before?.image && !after?.image)
    return <p class="review-remark">{texts.binary({ size: (after ?? before)?.size ?? 0 })}</p>;
  return (
    <div class="review-pictures">
      {before && <Picture content={before} label={texts.before()} />}
      {after && <Picture content={after} label={texts.after()} />}
    </div>
  );
}

const Offer = (props: { text: string; action: string; onClick: () => unknown }) => (
  <div class="review-remark row">
    <span class="grow">{props.text}</span>
    <Button small onClick={props.onClick}>
      {props.action}
    </Button>
  </div>
);

const TooLarge = ({ reviewing: { context, of } }: Props) => (
  <Offer
    text={texts.tooLarge()}
    action={texts.savePatch()}
    onClick={() => savePatch(context, of)}
  />
);

/** The whole diff had no room for it, which a diff of this file alone may have. */
function Alone({ reviewing, file: { path, revision } }: Props) {
  const { context, of } = reviewing;
  const request = useRequest(() => readDiff(context, { of, path }), [revision]);
  return (
    <Loaded request={request}>
      {({ files }) => {
        const file = files.find((each) => each.revision === revision);
        const View = file?.omitted ? TooLarge : FileLines;
        return file && <View reviewing={reviewing} file={file} />;
      }}
    </Loaded>
  );
}

function Lines(props: Props) {
  const { omitted, hunks, added, removed } = props.file;
  const [isWanted, setWanted] = useState(false);
  if (added + removed > MAX_CHANGED_LINES) return <TooLarge {...props} />;
  if (omitted === "binary") return <Binary {...props} />;
  if (omitted !== "size") return hunks.length > 0 ? <FileLines {...props} /> : null;
  if (isWanted) return <Alone {...props} />;
  return <Offer text={texts.notLoaded()} action={texts.load()} onClick={() => setWanted(true)} />;
}

function remarksOn({ header, hunks, movedFrom, omitted, status }: FileDiff): string[] {
  const [, from, to] = /^old mode \d*(\d{3})\nnew mode \d*(\d{3})$/m.exec(header) ?? [];
  if (movedFrom) return [texts.movedFrom({ path: withVisibleControls(movedFrom) })];
  return [
    from && to && from !== to && texts.mode({ from, to }),
    /^.* mode 120\d{3}$/m.test(header) && texts.link(),
    omitted === "snapshot" && texts.noSnapshot(),
    !omitted && hunks.length === 0 && status !== "modified" && texts.emptyFile(),
    hunks.some(({ text }) => MASK.test(text)) && texts.masked(),
  ].flatMap((remark) => remark || []);
}

export const FileBody = (props: Props) => (
  <>
    {remarksOn(props.file).map((remark) => (
      <p key={remark} class="review-remark verbatim">
        {remark}
      </p>
    ))}
    <Lines {...props} />
  </>
);
