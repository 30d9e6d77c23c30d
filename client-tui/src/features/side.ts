import type { Context, Extension } from "../app/extension.ts";
import type { OpenSession } from "../app/session.ts";
import { Field } from "../panels/field.ts";
import { type Hint, openFor, sheet } from "../panels/panel.ts";
import { Scroller } from "../panels/scroller.ts";
import { markdown } from "../text/markdown.ts";
import { type Line, accent, bold, hang, muted, span, wrap } from "../text/styled.ts";

/** As many as the daemon takes. */
const MAX_EXCHANGES = 20;
const INTRODUCTION = "It reads the conversation, has no tools, and adds nothing to it.";

interface Exchange {
  question: string;
  answer: string;
}

/** Kept while the session is on the screen, so that an answer outlasts its panel. */
class SideConversation {
  readonly body = new Scroller((width) => this.rows(width));
  field = this.emptyField();
  private readonly exchanges: Exchange[] = [];
  private pending: string | undefined;

  /** A question that fails goes back into the field. */
  async ask({ app, client, sessionId }: Context, question: string): Promise<void> {
    if (this.pending !== undefined) return;
    [this.pending, this.field] = [question, this.emptyField()];
    this.showEnd();
    try {
      const earlier = this.exchanges.slice(-MAX_EXCHANGES);
      const request = { sessionId, question, earlier, env: app.env };
      this.exchanges.push({ question, ...(await client.request("side/ask", request)) });
    } catch (error) {
      this.field = new Field({ initial: question });
      throw error;
    } finally {
      this.pending = undefined;
      this.showEnd();
    }
  }

  private emptyField(): Field {
    return new Field({ placeholder: "Ask a quick question" });
  }

  private showEnd(): void {
    this.body.replace((width) => this.rows(width));
    this.body.scroll(Infinity);
  }

  private rows(width: number): Line[] {
    const asked = (question: string) => hang([accent("› ")], wrap([bold(question)], width - 2));
    const blocks = [
      ...this.exchanges.flatMap(({ question, answer }) => [
        asked(question),
        hang([span("● ")], markdown(answer || "(no answer)", width - 2)),
      ]),
      ...(this.pending === undefined ? [] : [asked(this.pending), [[muted("⋯ thinking")]]]),
    ];
    if (blocks.length === 0) return wrap([muted(INTRODUCTION)], width);
    return blocks.flatMap((block, index) => (index > 0 ? [[], ...block] : block));
  }
}

const conversations = new WeakMap<OpenSession, SideConversation>();

const hints: Hint[] = [
  ["enter", "ask"],
  ["esc", "back"],
];

async function openSide(context: Context, first: string): Promise<void> {
  const { app, session } = context;
  const talk = conversations.get(session) ?? new SideConversation();
  conversations.set(session, talk);
  const ask = (question: string) => question && app.attempt(() => talk.ask(context, question));
  ask(first);
  await openFor(app, (finish) => ({
    render: (size) =>
      sheet(size, { title: "Side conversation", tone: "violet", hints }, ({ width, height }) => {
        const input = talk.field.rows(width, 3);
        return [...talk.body.rows(width, Math.max(2, height - input.length - 1)), [], ...input];
      }),
    onKey(key) {
      if (key.name === "escape") finish();
      else if (key.name === "enter") ask(talk.field.text.trim());
      else if (!talk.body.onKey(key)) talk.field.onKey(key);
    },
  }));
}

export const side: Extension = {
  commands: [
    {
      name: "side",
      aliases: ["btw"],
      takes: "[question]",
      description: "Ask a quick question, without disturbing the work",
      run: openSide,
    },
  ],
};
