import type { Message, Wording } from "../messages/message.ts";

/** JSON-RPC error codes. Those from -32700 to -32600 are the standard's; the rest are Orca's. */
export const ErrorCode = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  /** The request was understood and cannot be done; the message says why. */
  refused: 1000,
  unauthenticated: 1001,
  unsupportedVersion: 1002,
  notFound: 1003,
  /** The thing has changed since the caller saw it, or is in use. */
  conflict: 1004,
  config: 1005,
  storage: 1006,
  /** Raised by clients: there is no daemon, or it went away before it answered. */
  disconnected: 1007,
} as const;

/** An error whose message is written for the user, and is shown without a stack trace. */
export class OrcaError extends Error {
  readonly wording?: Wording;

  constructor(
    message: Message | string,
    readonly code: number = ErrorCode.refused,
    readonly data?: unknown,
  ) {
    super(typeof message === "string" ? message : message.text);
    if (typeof message !== "string") this.wording = message.wording;
  }
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** The `code` of a system error (such as "ENOENT") or of an {@link OrcaError}. */
export const codeOf = (error: unknown): unknown =>
  error instanceof Error && "code" in error ? error.code : undefined;

/** The `data` of an {@link OrcaError}, which may be of another bundle's copy of the class. */
export const dataOf = (error: unknown): unknown =>
  error instanceof Error && "data" in error ? error.data : undefined;
