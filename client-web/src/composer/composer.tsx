import { useLayoutEffect, useRef } from "preact/hooks";
import { type PromptMethod, commandIn, interruptTurn } from "#protocol/core";
import { texts } from "#protocol/messages/app/composer";
import { useSession } from "../app/index.ts";
import { Thumbnail } from "../content/index.ts";
import { Button, IconButton, attempt, shortcutText, useStore } from "../ui/index.ts";
import { attachImages, isEmpty, submit } from "./draft.ts";
import { PromptField } from "./prompt-field.tsx";
import { useSavedDraft } from "./saved-draft.ts";
import { Figures, ModeMenu, ModelMenus } from "./settings.tsx";
import "./composer.css";

export function Composer() {
  const context = useSession();
  const { session } = context;
  useSavedDraft(context);
  const draft = useStore(session.draft);
  const chooser = useRef<HTMLInputElement>(null);

  function sendDraft(method?: PromptMethod) {
    // The button goes with the draft, and would take the focus with it.
    session.focusComposer();
    void attempt(() => submit(context, method));
  }
  function takeFiles(event: Event, files: FileList | null | undefined) {
    if (!files?.length) return;
    event.preventDefault();
    const taken = [...files];
    void attempt(() => attachImages(context, taken));
  }
  // Anywhere in the window, since a browser would leave the page for a file that missed.
  useLayoutEffect(() => {
    const listening = new AbortController();
    const allow = (event: DragEvent) =>
      event.dataTransfer?.types.includes("Files") && event.preventDefault();
    addEventListener("dragover", allow, listening);
    addEventListener("drop", (event) => takeFiles(event, event.dataTransfer?.files), listening);
    return () => listening.abort();
  }, [session]);
  // Office programs copy a picture of the text along with it.
  const onPaste = (event: ClipboardEvent) =>
    event.clipboardData?.types.includes("text/rtf") || takeFiles(event, event.clipboardData?.files);

  return (
    <>
      <div class="composer" onPaste={onPaste}>
        {draft.images.length > 0 && (
          <ul class="attachments row wrap">
            {draft.images.map((image, index) => (
              <li key={index}>
                <Thumbnail image={image} />
                <IconButton
                  variant="primary"
                  icon="close"
                  label={texts.removeImage()}
                  onClick={() =>
                    session.draft.set({ ...draft, images: draft.images.toSpliced(index, 1) })
                  }
                />
              </li>
            ))}
          </ul>
        )}
        <PromptField />
        <div class="composer-bar row">
          <IconButton
            small
            icon="plus"
            label={texts.attach()}
            onClick={() => chooser.current?.click()}
          />
          <input
            ref={chooser}
            type="file"
            accept="image/png,image/jpeg,image/gif,image/webp"
            multiple
            hidden
            onChange={(event) => {
              takeFiles(event, event.currentTarget.files);
              event.currentTarget.value = "";
            }}
          />
          <ModeMenu />
          <span class="grow" />
          <ModelMenus />
          {session.isBusy && !isEmpty(draft) && !commandIn(draft.text) && (
            <Button
              small
              class="steer"
              icon="steer"
              title={texts.steerHint({ keys: shortcutText("mod+enter") })}
              onClick={() => sendDraft("turn/steer")}
            >
              <span>{texts.steer()}</span>
            </Button>
          )}
          {session.isBusy && isEmpty(draft) ? (
            <IconButton
              class="send"
              variant="primary"
              icon="stop"
              label={texts.stop()}
              shortcut="escape"
              onClick={() => interruptTurn(context)}
            />
          ) : (
            <IconButton
              class="send"
              variant="primary"
              icon="arrowUp"
              label={session.isBusy ? texts.queue() : texts.send()}
              shortcut="enter"
              disabled={isEmpty(draft)}
              onClick={() => sendDraft()}
            />
          )}
        </div>
      </div>
      <Figures />
    </>
  );
}
