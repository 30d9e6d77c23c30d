import { type DiffScope, withVisibleControls } from "#protocol/core";
import { texts } from "#protocol/messages/app/review-panel";
import { Loaded, showPanel, useRoute, useSession } from "../app/index.ts";
import {
  Button,
  Callout,
  Empty,
  IconButton,
  Menu,
  Segmented,
  isNarrow,
  useStore,
} from "../ui/index.ts";
import { CommentTray } from "./comment-tray.tsx";
import { FileList } from "./file-list.tsx";
import { type Changes, useChanges } from "./live.ts";
import { savePatch } from "./patch.ts";
import type { Reviewing } from "./reviewing.ts";
import { takeBackActions } from "./take-back.ts";
import "./review.css";

const MAX_NAMED = 5;

function Unshown({ changes: { uncovered, ignored = [] } }: { changes: Changes }) {
  if (uncovered.length + ignored.length === 0) return null;
  const named = (paths: string[]) => ({
    paths: withVisibleControls(paths.slice(0, MAX_NAMED).join(", ")),
    more: Math.max(0, paths.length - MAX_NAMED),
  });
  return (
    <div class="review-unshown stack small">
      {uncovered.length > 0 && (
        <Callout tone="warning">{texts.uncovered(named(uncovered))}</Callout>
      )}
      {ignored.length > 0 && <Callout>{texts.ignored(named(ignored))}</Callout>}
    </div>
  );
}

export function ReviewPanel() {
  const context = useSession();
  const { query } = useRoute();
  const of: DiffScope = query.of === "session" || query.of === "turn" ? query.of : "unreviewed";
  const show = (scope: DiffScope) =>
    showPanel(context, "review", { of: scope === "unreviewed" ? undefined : scope });
  const savedLayout = context.app.saved<Reviewing["layout"]>("diffLayout", "unified");
  const [hasRoom, wanted] = [!useStore(isNarrow), useStore(savedLayout)];
  const layout = hasRoom ? wanted : "unified";
  const request = useChanges(of);
  const saving = { label: texts.savePatch(), icon: "download" as const };

  const nothing =
    of === "unreviewed" ? (
      <Empty icon="checkCircle" title={texts.allReviewed()} hint={texts.allReviewedHint()}>
        <Button onClick={() => show("session")}>{texts.showSession()}</Button>
      </Empty>
    ) : (
      <Empty icon="diff" title={texts.noChanges()} hint={texts.noChangesHint()} />
    );
  return (
    <div class="review" data-layout={layout}>
      <div class="review-bar row">
        <Segmented
          label={texts.scope()}
          value={of}
          onChange={show}
          options={[
            { value: "unreviewed", label: texts.unreviewed() },
            { value: "turn", label: texts.turn() },
            { value: "session", label: texts.session() },
          ]}
        />
        <span class="grow" />
        <span class="review-verdicts">
          {hasRoom && (
            <IconButton
              small
              icon="columns"
              label={texts.sideBySide()}
              aria-pressed={layout === "split"}
              onClick={() => savedLayout.set(layout === "split" ? "unified" : "split")}
            />
          )}
          <Menu
            small
            label={texts.menu()}
            items={[
              ...takeBackActions(context),
              ...(request.value?.count ? [{ ...saving, run: () => savePatch(context, of) }] : []),
            ]}
          />
        </span>
      </div>
      <Loaded request={request}>
        {(changes) => (
          <>
            <Unshown changes={changes} />
            {changes.count === 0 ? (
              nothing
            ) : (
              <FileList
                key={of}
                changes={changes}
                reviewing={{ context, of, layout, listed: changes.listed }}
              />
            )}
          </>
        )}
      </Loaded>
      <CommentTray hasLines={request.value?.files.some(({ hunks }) => hunks.length > 0) ?? false} />
    </div>
  );
}
