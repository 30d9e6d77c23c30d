import type { FileDiff } from "#protocol/core";
import { texts } from "#protocol/messages/app/review-panel";
import { useSession } from "../app/index.ts";
import { Button } from "../ui/index.ts";
import { type Reviewing, decide } from "./reviewing.ts";

interface Props {
  reviewing: Reviewing;
  file?: FileDiff;
  /** `line` is where it starts. */
  hunk?: { id: string; line: number };
}

/** Keep and revert, for a hunk, a file or, without either, all. */
export function Verdicts({ reviewing, file, hunk }: Props) {
  const { isBusy } = useSession().session;
  if (reviewing.of !== "unreviewed") return null;
  const labelOf = (verdict: string) =>
    file &&
    (hunk
      ? texts.decideHunk({ verdict, path: file.path, line: hunk.line })
      : texts.decideFile({ verdict, path: file.path }));
  // By the second click of a double one, the next change may have moved under the pointer.
  const onClick = (verdict: "keep" | "revert") => (event: MouseEvent) =>
    event.detail < 2 && decide(reviewing, verdict, file, hunk?.id);
  return (
    <span class="review-verdicts">
      <Button
        small
        variant="ghost"
        disabled={isBusy}
        title={isBusy ? texts.revertLater() : undefined}
        aria-label={labelOf("revert")}
        onClick={onClick("revert")}
      >
        {file ? texts.revert() : texts.revertAll()}
      </Button>
      <Button
        small
        variant={hunk ? "ghost" : file ? "secondary" : "primary"}
        aria-label={labelOf("keep")}
        onClick={onClick("keep")}
      >
        {file ? texts.keep() : texts.keepAll()}
      </Button>
    </span>
  );
}
