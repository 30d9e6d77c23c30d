import { confirm, send, withVisibleControls } from "#protocol/core";
import { texts as review } from "#protocol/messages/app/review";
import { texts } from "#protocol/messages/app/review-panel";
import { type Context, SessionContext, showPanel, useSession } from "../app/index.ts";
import { Button, Dialog, isNarrow, showDialog, useStore } from "../ui/index.ts";
import { CommentCard, changeComments } from "./comment-card.tsx";
import { promptOf, wordsOf } from "./comments.ts";
import { commentsOf } from "./live.ts";

/** Every comment, also those whose lines are in no diff any more. */
function AllComments({ close }: { close: () => void }) {
  const comments = useStore(commentsOf(useSession()));
  return (
    <Dialog wide title={texts.allComments()} onClose={close}>
      {comments?.map((comment) => (
        <div key={comment.id} class="review-quoted">
          <p class="small muted verbatim">
            {withVisibleControls(`${comment.path}:${comment.number}`)}
          </p>
          <pre class="verbatim">{withVisibleControls(comment.quote.split("\n").at(-1) ?? "")}</pre>
          <CommentCard comment={comment} />
        </div>
      )) ?? <p class="muted">{texts.noComments()}</p>}
    </Dialog>
  );
}

const showAll = (context: Context) =>
  showDialog((close) => (
    <SessionContext.Provider value={context}>
      <AllComments close={() => close()} />
    </SessionContext.Provider>
  ));

export function CommentTray({ hasLines }: { hasLines: boolean }) {
  const context = useSession();
  const comments = useStore(commentsOf(context))?.filter(wordsOf) ?? [];
  const count = comments.length;
  if (count === 0) return hasLines ? <p class="review-hint">{texts.howToComment()}</p> : null;

  async function sendAll() {
    await send(context, promptOf(comments));
    changeComments(context, (all) => all.filter((each) => !comments.includes(each)));
    if (isNarrow.value) showPanel(context);
    context.session.focusComposer();
  }
  async function discard() {
    const question = { title: texts.discardTitle({ count }), action: texts.discard() };
    if (await confirm(context.app, question)) changeComments(context, () => []);
  }
  return (
    <div class="review-tray row">
      <Button variant="ghost" icon="comment" onClick={() => void showAll(context)}>
        {review.comments({ count })}
      </Button>
      <span class="grow" />
      <Button variant="ghost" onClick={discard}>
        {texts.discard()}
      </Button>
      <Button variant="primary" onClick={sendAll}>
        {texts.send()}
      </Button>
    </div>
  );
}
