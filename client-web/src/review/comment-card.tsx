import { useLayoutEffect, useRef } from "preact/hooks";
import { uniqueKey } from "#protocol/core";
import { texts } from "#protocol/messages/app/review-panel";
import { buttons } from "#protocol/messages/common/buttons";
import { type Context, useSession } from "../app/index.ts";
import { Button, Form, IconButton, TextField, isShortcut } from "../ui/index.ts";
import { type Anchor, type Comment, wordsOf } from "./comments.ts";
import { commentsOf } from "./live.ts";

/** The comment that the user has just opened. One that only scrolls into sight takes no focus. */
let opened: { id: string; from: Element | null } | undefined;

export function changeComments(context: Context, change: (all: Comment[]) => Comment[]): void {
  const store = commentsOf(context);
  const all = change(store.value ?? []).filter(({ text, draft }) => text || draft !== undefined);
  store.set(all.length > 0 ? all : undefined);
}

export function startComment(context: Context, anchor: Anchor): void {
  const id = uniqueKey();
  opened = { id, from: document.activeElement };
  changeComments(context, (all) => [
    ...all.filter(wordsOf),
    { ...anchor, id, text: "", draft: "" },
  ]);
}

export function CommentCard({ comment }: { comment: Comment }) {
  const context = useSession();
  const { id, text, draft } = comment;
  const ref = useRef<HTMLDivElement>(null);
  const opener = useRef<Element | null>(null);
  const isEditing = draft !== undefined;
  useLayoutEffect(() => {
    if (opened?.id !== id) return;
    opener.current = opened.from;
    opened = undefined;
    ref.current?.querySelector<HTMLElement>("textarea, button")?.focus();
  }, [isEditing]);

  const update = (changes: Partial<Comment>) =>
    changeComments(context, (all) =>
      all.map((each) => (each.id === id ? { ...each, ...changes } : each)),
    );
  function finish(words: string) {
    const from = opener.current;
    if (from instanceof HTMLElement && from.isConnected) from.focus();
    else opened = { id, from: null };
    update({ text: words, draft: undefined });
  }
  function edit() {
    opened = { id, from: null };
    update({ draft: text });
  }
  function onKeyDown(event: KeyboardEvent) {
    const isSaving = isShortcut(event, "mod+enter");
    if (!isEditing || !(isSaving || isShortcut(event, "escape"))) return;
    event.preventDefault();
    event.stopPropagation();
    finish(isSaving ? wordsOf(comment) : text);
  }
  return (
    <div ref={ref} class="review-comment" onKeyDown={onKeyDown}>
      {isEditing ? (
        <Form onSubmit={() => finish(wordsOf(comment))}>
          <TextField
            label={texts.comment()}
            hideLabel
            rows={2}
            placeholder={texts.commentHint()}
            value={draft}
            onInput={(typed) => update({ draft: typed })}
          />
          <div class="row">
            <span class="grow" />
            <Button small variant="ghost" onClick={() => finish(text)}>
              {buttons.cancel()}
            </Button>
            <Button small variant="primary" type="submit" disabled={!draft.trim()}>
              {texts.saveComment()}
            </Button>
          </div>
        </Form>
      ) : (
        <div class="review-comment-saved card">
          <p class="grow verbatim" dir="auto">
            {text}
          </p>
          <IconButton small icon="pencil" label={texts.editComment()} onClick={edit} />
          <IconButton
            small
            icon="trash"
            label={texts.deleteComment()}
            onClick={() => update({ text: "" })}
          />
        </div>
      )}
    </div>
  );
}
