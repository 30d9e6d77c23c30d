import { useLayoutEffect, useRef } from "preact/hooks";
import { inert } from "#protocol/core";
import { texts } from "#protocol/messages/app/asides";
import { activities } from "#protocol/messages/common/activity";
import { SideTalk } from "#protocol/view/side";
import { type Context, type OpenSession, useSession } from "../app/index.ts";
import { Markdown } from "../content/index.ts";
import { Button, Empty, Form, Spinner, Store, TextField, useStore } from "../ui/index.ts";

/** Kept while the session is open, so that an answer outlasts its panel. */
class Side {
  readonly question = new Store("");
  readonly changes = new Store(0);
  readonly talk = new SideTalk(() => this.changes.set(this.changes.value + 1));
}
const sides = new WeakMap<OpenSession, Side>();

function sideOf({ session }: Context): Side {
  const side = sides.get(session) ?? new Side();
  sides.set(session, side);
  return side;
}

export const askAside = (context: Context, question: string) =>
  sideOf(context).talk.ask(context, question);

export function SideConversation() {
  const context = useSession();
  const side = sideOf(context);
  const question = useStore(side.question);
  useStore(side.changes);
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  async function ask() {
    if (!question.trim()) return;
    side.question.set("");
    await askAside(context, question.trim()).catch((error: unknown) => {
      side.question.set(`${question} ${side.question.value}`.trim());
      throw error;
    });
  }
  const { exchanges } = side.talk;
  return (
    <>
      {exchanges.length === 0 ? (
        <Empty icon="comment" title={texts.sideTitle()} hint={texts.sideHint()} />
      ) : (
        <div class="side-exchanges" tabIndex={0}>
          <div>
            {exchanges.map(({ question: asked, answer, isPending }, index) => (
              <div key={index}>
                <div class="prompt">
                  <p class="prompt-text verbatim" dir="auto">
                    {inert(asked)}
                  </p>
                </div>
                {answer ? (
                  <Markdown text={answer} isStreaming={isPending} />
                ) : (
                  <p class="row faint small">
                    {isPending && <Spinner />}
                    {isPending ? activities.thinking() : texts.noAnswer()}
                  </p>
                )}
              </div>
            ))}
          </div>
        </div>
      )}
      <Form class="side-form row" onSubmit={ask}>
        <TextField
          label={texts.sideQuestion()}
          hideLabel
          placeholder={texts.sideQuestion()}
          inputRef={field}
          value={question}
          onInput={(text) => side.question.set(text)}
        />
        <Button type="submit" variant="primary" disabled={!question.trim()}>
          {texts.ask()}
        </Button>
      </Form>
    </>
  );
}
