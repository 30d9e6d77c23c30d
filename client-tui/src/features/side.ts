import { uniqueKey } from "#protocol";
import { activities } from "#protocol/messages/common/activity";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/panels";
import type { Context, Extension } from "../app/extension.ts";
import type { OpenSession } from "../app/session.ts";
import { Field } from "../panels/field.ts";
import { type Hint, openFor, sheet } from "../panels/panel.ts";
import { Scroller } from "../panels/scroller.ts";
import type { Key } from "../terminal/keys.ts";
import { markdown } from "../text/markdown.ts";
import { type Line, accent, bold, hang, muted, span, wrap } from "../text/styled.ts";

/** As many as the daemon takes. */
const MAX_EXCHANGES = 20;

interface Exchange {
  question: string;
  answer: string;
}

/** Kept while the session is on the screen, so that an answer outlasts its panel. */
class SideConversation {
  readonly body = new Scroller((width) => this.rows(width));
  field = this.emptyField();
  private readonly exchanges: Exchange[] = [];
  /** Asked and not yet answered. Each waits for the one before, so that it can build on it. */
  private readonly pending = new Set<Exchange>();
  private latest: Promise<unknown> = Promise.resolve();
  private isScrolled = false;

  /** A question that fails goes back into the field. */
  async ask(context: Context, question: string): Promise<void> {
    const exchange = { question, answer: "" };
    this.pending.add(exchange);
    [this.field, this.isScrolled] = [this.emptyField(), false];
    this.layOut();
    const answered = this.latest.then(() => this.answer(context, exchange));
    this.latest = Promise.allSettled([answered]);
    try {
      await answered;
    } catch (error) {
      this.field = new Field({ initial: `${question} ${this.field.text}`.trimEnd() });
      throw error;
    } finally {
      this.pending.delete(exchange);
      this.layOut();
    }
  }

  onKey(key: Key): void {
    if (this.body.onKey(key)) this.isScrolled = true;
    else this.field.onKey(key);
  }

  private async answer({ app, client, sessionId }: Context, exchange: Exchange): Promise<void> {
    const [{ question }, streamId] = [exchange, uniqueKey()];
    const stop = client.on("side/delta", (delta) => {
      if (delta.streamId !== streamId) return;
      exchange.answer = exchange.answer.slice(0, delta.offset) + delta.text;
      this.layOut();
      app.redraw();
    });
    const earlier = this.exchanges.slice(-MAX_EXCHANGES);
    const request = { sessionId, question, earlier, streamId, env: app.env };
    this.exchanges.push({ question, ...(await client.request("side/ask", request).finally(stop)) });
  }

  private emptyField(): Field {
    return new Field({ placeholder: texts.sidePlaceholder() });
  }

  private layOut(): void {
    this.body.replace((width) => this.rows(width));
    if (!this.isScrolled) this.body.scroll(Infinity);
  }

  private rows(width: number): Line[] {
    const blocks = [...this.exchanges, ...this.pending].flatMap((exchange) => [
      hang([accent("› ")], wrap([bold(exchange.question)], width - 2)),
      this.pending.has(exchange) && !exchange.answer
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
  const talk = conversations.get(session) ?? new SideConversation();
  conversations.set(session, talk);
  const ask = (question: string) => question && app.attempt(() => talk.ask(context, question));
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
