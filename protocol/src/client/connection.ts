import { type MessageConnection, ResponseError } from "vscode-jsonrpc";
import { connectionTexts } from "../messages/common/connection.ts";
import { ErrorCode, OrcaError } from "../wire/errors.ts";
import type { MethodName, Params, Result } from "../wire/methods/index.ts";
import { type Channel, connectChannel } from "./channel.ts";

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
    this.rpc = connectChannel(channel, () => {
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
      throw error instanceof ResponseError
        ? new OrcaError(error.message, error.code, error.data)
        : error;
    }
  }

  setPaused(isPaused: boolean): void {
    this.channel.setPaused?.(isPaused);
  }

  close(): void {
    this.channel.close();
  }
}
