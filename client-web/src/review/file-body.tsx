// What an open file of the review shows, whichever kind it is.
import { useState } from "preact/hooks";
import { type FileDiff, readDiff, withVisibleControls } from "#protocol/core";
import { texts } from "#protocol/messages/app/review-panel";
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

function Binary({ reviewing, file }: Props) {
  const { value, error } = useRequest(() => readSides(reviewing, file), [file.revision]);
  const { before, after } = value ?? {};
  const isImage = before?.image ?? after?.image;
  return (
    <>
      {(error || (value && !isImage)) && <p class="review-remark">{texts.binary()}</p>}
      {value && (
        <div class="review-pictures">
          {before && <Picture content={before} label={texts.before()} />}
          {after && <Picture content={after} label={texts.after()} />}
        </div>
      )}
    </>
  );
}

/** The whole diff had no room for it, which a diff of this file alone may have. */
function Omitted({ reviewing, file }: Props) {
  const { context, of } = reviewing;
  const [isWanted, setWanted] = useState(false);
  const request = useRequest(
    async () => (isWanted ? (await readDiff(context, { of, path: file.path })).files : []),
    [file.revision, isWanted],
  );
  return (
    <Loaded request={request}>
      {(files) => {
        const whole = files.find(({ revision, omitted }) => revision === file.revision && !omitted);
        if (whole) return <FileLines reviewing={reviewing} file={whole} />;
        return (
          <div class="review-remark row wrap">
            <span class="grow">{isWanted ? texts.tooLarge() : texts.notLoaded()}</span>
            <Button small onClick={() => (isWanted ? savePatch(context, of) : setWanted(true))}>
              {isWanted ? texts.savePatch() : texts.load()}
            </Button>
          </div>
        );
      }}
    </Loaded>
  );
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
    {props.file.omitted === "binary" && <Binary {...props} />}
    {props.file.omitted === "size" && <Omitted {...props} />}
    {props.file.hunks.length > 0 && <FileLines {...props} />}
  </>
);
