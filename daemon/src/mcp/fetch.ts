// The `fetch` that the SDK is given: a session's proxy and CA settings apply, and no others.
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { Readable } from "node:stream";
import { type Environment, OrcaError, codeOf } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { describeNetworkError, httpRequest, isCertificateError } from "../base/http.ts";
import { Unanswered } from "./errors.ts";

const STATUSES_WITHOUT_BODY = new Set([204, 205, 304]);

const failedBeforeSending = (error: unknown) =>
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E\w+UNREACH|UND_ERR_CONNECT_TIMEOUT)$/.test(
    String(codeOf(error)),
  ) || isCertificateError(error);

/** `Readable.toWeb` throws outside any promise when data comes after a cancellation. */
function webStreamOf(body: Readable): ReadableStream<Uint8Array> {
  const chunks: AsyncIterator<Uint8Array> = body.on("error", () => {})[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: () => void body.destroy(),
  });
}

/** It follows no redirect; the SDK follows those that stay within the origin. */
export function fetchWith(env: Environment, timeoutMs?: number): FetchLike {
  return async (address, { method = "GET", headers, body, signal } = {}) => {
    const url = new URL(address);
    const response = await httpRequest(env, url, {
      method,
      headers: { "user-agent": "orca", ...Object.fromEntries(new Headers(headers)) },
      body: typeof body === "string" || body instanceof URLSearchParams ? String(body) : undefined,
      signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : signal,
      // A stream of events may be silent for hours, and each request has its own deadline.
      headersTimeout: 0,
      bodyTimeout: 0,
    }).catch((error: unknown) => {
      if (signal?.aborted) throw error;
      const cause = mcpMessages.unreachable({
        host: url.host,
        cause: describeNetworkError(error, env),
      });
      throw failedBeforeSending(error) ? new OrcaError(cause) : new Unanswered(cause);
    });
    const { statusCode: status } = response;
    const hasBody = !STATUSES_WITHOUT_BODY.has(status);
    if (!hasBody) await response.body.dump();
    return new Response(hasBody ? webStreamOf(response.body) : null, {
      status,
      headers: Object.entries(response.headers).map(([name, value]) => [name, String(value)]),
    });
  };
}
