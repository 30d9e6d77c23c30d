import { type Message, type MessageConnection, ResponseError } from "vscode-jsonrpc";
import { connectionTexts } from "../messages/common/connection.ts";
import { type Wording, isTranslated } from "../messages/message.ts";
import { ErrorCode, OrcaError } from "../wire/errors.ts";
import type { MethodName, Params, Result } from "../wire/methods/index.ts";
import { translateIn } from "../wire/wordings.ts";
import { type Channel, connectChannel } from "./channel.ts";

/** Deltas are nearly all that a client gets, and hold only a model's or a program's text. */
function isDelta(message: Message): boolean {
  const { method = "", params } = message as { method?: string; params?: { type?: string } };
  return (params?.type ?? method).endsWith("delta");
}

interface Failure {
  data?: unknown;
  wordings?: { message?: Wording };
}

/** Results, errors and events are translated as they arrive, so no client has code for it. */
const translating = (channel: Channel): Channel => ({
  listen: (onMessage, onClosed) =>
    channel.listen((message) => {
      if (isTranslated() && !isDelta(message)) translateIn(message);
      // Of an error's other fields the library hands on only `data`, so they all travel in that.
      const { error } = message as { error?: Failure };
      if (error) error.data = { ...error };
      onMessage(message);
    }, onClosed),
  send: (message) => channel.send(message),
  close: () => channel.close(),
});

/** One typed connection to the daemon. It does not outlive its channel; `Client` does. */
export class Connection {
  readonly closed: Promise<void>;
  /** Set by whoever owns the connection. */
  onNotification: (method: string, params: unknown) => void = () => {};
  private readonly rpc: MessageConnection;
  private isClosed = false;

  constructor(private readonly channel: Channel) {
    let markClosed: () => void;
    this.closed = new Promise((resolve) => (markClosed = resolve));
    this.rpc = connectChannel(translating(channel), () => {
      this.isClosed = true;
      markClosed();
    });
    this.rpc.onNotification((method, params) => this.onNotification(method, params));
    this.rpc.listen();
  }

  async request<Name extends MethodName>(
    method: Name,
    params: Params<Name>,
  ): Promise<Result<Name>> {
    try {
      return await this.rpc.sendRequest(method, params);
    } catch (error) {
      if (this.isClosed) {
        throw new OrcaError(connectionTexts.lost(), ErrorCode.disconnected);
      }
      if (!(error instanceof ResponseError)) throw error;
      const { data, wordings } = (error.data ?? {}) as Failure;
      const [text, wording] = [error.message, wordings?.message];
      throw new OrcaError(wording ? { text, wording } : text, error.code, data);
    }
  }

  setPaused(isPaused: boolean): void {
    this.channel.setPaused?.(isPaused);
  }

  close(): void {
    this.channel.close();
  }
}
