import { activities } from "#protocol/messages/common/activity";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/panels";
import { SideTalk } from "#protocol/view/side";
import type { Context, Extension } from "../app/extension.ts";
import type { OpenSession } from "../app/session.ts";
import { Field } from "../panels/field.ts";
import { type Hint, openFor, sheet } from "../panels/panel.ts";
import { Scroller } from "../panels/scroller.ts";
import type { Key } from "../terminal/keys.ts";
import { markdown } from "../text/markdown.ts";
import { type Line, accent, bold, hang, muted, span, wrap } from "../text/styled.ts";

/** Kept while the session is on the screen, so that an answer outlasts its panel. */
class SideConversation {
  readonly body = new Scroller((width) => this.rows(width));
  field = this.emptyField();
  private readonly talk = new SideTalk(() => this.layOut());
  private isScrolled = false;

  constructor(private readonly context: Context) {}

  /** A question that fails goes back into the field. */
  async ask(question: string): Promise<void> {
    [this.field, this.isScrolled] = [this.emptyField(), false];
    try {
      await this.talk.ask(this.context, question);
    } catch (error) {
      this.field = new Field({ initial: `${question} ${this.field.text}`.trimEnd() });
      throw error;
    }
  }

  onKey(key: Key): void {
    if (this.body.onKey(key)) this.isScrolled = true;
    else this.field.onKey(key);
  }

  private emptyField(): Field {
    return new Field({ placeholder: texts.sidePlaceholder() });
  }

  private layOut(): void {
    this.body.replace((width) => this.rows(width));
    if (!this.isScrolled) this.body.scroll(Infinity);
    this.context.app.redraw();
  }

  private rows(width: number): Line[] {
    const blocks = this.talk.exchanges.flatMap((exchange) => [
      hang([accent("› ")], wrap([bold(exchange.question)], width - 2)),
      exchange.isPending && !exchange.answer
        ? [[muted(`⋯ ${activities.reasoning()}`)]]
        : hang([span("● ")], markdown(exchange.answer || texts.sideNoAnswer(), width - 2)),
    ]);
    if (blocks.length === 0) return wrap([muted(texts.sideIntroduction())], width);
    return blocks.flatMap((block, index) => (index > 0 ? [[], ...block] : block));
  }
}

const conversations = new WeakMap<OpenSession, SideConversation>();

const hints = (): Hint[] => [
  ["enter", keyHints.ask()],
  ["esc", keyHints.back()],
];

async function openSide(context: Context, first: string): Promise<void> {
  const { app, session } = context;
  const talk = conversations.get(session) ?? new SideConversation(context);
  conversations.set(session, talk);
  const ask = (question: string) => question && app.attempt(() => talk.ask(question));
  ask(first);
  await openFor(app, (finish) => ({
    render: (size) =>
      sheet(
        size,
        { title: texts.sideTitle(), tone: "violet", hints: hints() },
        ({ width, height }) => {
          const input = talk.field.rows(width, 3);
          return [...talk.body.rows(width, Math.max(2, height - input.length - 1)), [], ...input];
        },
      ),
    onKey(key) {
      if (key.name === "escape") finish();
      else if (key.name === "enter") ask(talk.field.text.trim());
      else talk.onKey(key);
    },
  }));
}

export const side: Extension = {
  commands: { side: openSide },
};
