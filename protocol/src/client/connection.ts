import type { Duplex } from "node:stream";
import { type MessageConnection, ResponseError } from "vscode-jsonrpc";
import { ErrorCode, OrcaError } from "../wire/errors.ts";
import { connectStreams } from "../node/framing.ts";
import { MAX_FRAME_BYTES } from "../wire/limits.ts";
import type { MethodName, Params, Result } from "../wire/methods/index.ts";

/** One typed connection to the daemon. It does not outlive its stream; `Client` does. */
export class Connection {
  readonly closed: Promise<void>;
  /** Set by whoever owns the connection. */
  onNotification: (method: string, params: unknown) => void = () => {};
  private readonly rpc: MessageConnection;
  private isClosed = false;

  constructor(private readonly stream: Duplex) {
    let markClosed: () => void;
    this.closed = new Promise((resolve) => (markClosed = resolve));
    this.rpc = connectStreams(
      stream,
      stream,
      () => {
        this.isClosed = true;
        markClosed();
      },
      { maxFrameBytes: 2 * MAX_FRAME_BYTES },
    );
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
        throw new OrcaError("The connection to the daemon was lost.", ErrorCode.disconnected);
      }
      throw error instanceof ResponseError
        ? new OrcaError(error.message, error.code, error.data)
        : error;
    }
  }

  setPaused(isPaused: boolean): void {
    if (isPaused) this.stream.pause();
    else this.stream.resume();
  }

  close(): void {
    this.stream.destroy();
  }
}
