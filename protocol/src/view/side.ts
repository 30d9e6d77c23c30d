import type { ActionContext } from "../actions/context.ts";
import { uniqueKey } from "../client/client.ts";

/** As many as the daemon takes. */
const MAX_EXCHANGES = 20;

export interface Exchange {
  question: string;
  answer: string;
  /** Its answer has yet to begin, or is still coming. */
  isPending: boolean;
}

/** Questions beside a conversation. The daemon keeps none of them. */
export class SideTalk {
  exchanges: Exchange[] = [];
  private latest: Promise<unknown> = Promise.resolve();

  constructor(private readonly onChange: () => void) {}

  /** Each question waits for the one before, so that it can build on it. One that fails is dropped. */
  async ask(context: ActionContext, question: string): Promise<void> {
    const exchange = { question, answer: "", isPending: true };
    this.exchanges.push(exchange);
    this.onChange();
    const answered = this.latest.then(() => this.answer(context, exchange));
    this.latest = Promise.allSettled([answered]);
    try {
      await answered;
    } catch (error) {
      this.exchanges = this.exchanges.filter((other) => other !== exchange);
      throw error;
    } finally {
      this.onChange();
    }
  }

  private async answer({ app, client, sessionId }: ActionContext, exchange: Exchange) {
    const streamId = uniqueKey();
    const stop = client.on("side/delta", (delta) => {
      if (delta.streamId !== streamId) return;
      exchange.answer = exchange.answer.slice(0, delta.offset) + delta.text;
      this.onChange();
    });
    const earlier = this.exchanges
      .flatMap(({ isPending, ...done }) => (isPending ? [] : done))
      .slice(-MAX_EXCHANGES);
    const request = { sessionId, question: exchange.question, earlier, streamId, env: app.env };
    const { answer } = await client.request("side/ask", request).finally(stop);
    Object.assign(exchange, { answer, isPending: false });
  }
}
