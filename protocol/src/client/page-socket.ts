// A browser's WebSocket as a channel. After sleep or a change of network such a socket may be dead
// and never say so, and a page cannot send pings.
import type { Message } from "vscode-jsonrpc";
import type { Channel } from "./channel.ts";

/** The silence after which the daemon is asked for a sign of life. */
const QUIET_MS = 20_000;
const ANSWER_MS = 10_000;
const PROBE = { jsonrpc: "2.0", id: "alive", method: "daemon/status", params: {} };
/** Unlike a page that closes, one that gives up on a socket will be back. */
const GAVE_UP = 4000;

interface Socket {
  readonly bufferedAmount: number;
  addEventListener(type: string, listener: (event: { data: string }) => void): void;
  send(text: string): void;
  close(code: number): void;
}

interface Events {
  addEventListener?(type: string, listener: () => void): void;
  removeEventListener?(type: string, listener: () => void): void;
}

const browser = globalThis as unknown as Events & {
  WebSocket: new (url: string) => Socket;
  document?: Events;
};

/** Tells of each sign that the machine, its network or the page is back. Returns what stops it. */
export function onWake(listener: () => void): () => void {
  const signs = [
    [browser, "online"],
    [browser, "focus"],
    [browser, "pageshow"],
    [browser.document, "visibilitychange"],
    [browser.document, "resume"],
  ] as const;
  for (const [target, type] of signs) target?.addEventListener?.(type, listener);
  return () => signs.forEach(([target, type]) => target?.removeEventListener?.(type, listener));
}

/** It holds what is sent before the socket opens, and closes if that takes too long. */
export function socketChannel(url: string): Channel {
  const socket = new browser.WebSocket(url);
  let unsent: string[] | undefined = [];
  let onClosed: (() => void) | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isAwaiting = false;

  function send(message: object): void {
    if (unsent) unsent.push(JSON.stringify(message));
    else if (onClosed) socket.send(JSON.stringify(message));
  }

  function awaitSignOfLife(): void {
    const queued = socket.bufferedAmount;
    isAwaiting = true;
    clearTimeout(timer);
    // The answer may be held up behind a large upload that is still moving.
    const isUploading = () => socket.bufferedAmount > 0 && socket.bufferedAmount !== queued;
    timer = setTimeout(() => (isUploading() ? awaitSignOfLife() : end(GAVE_UP)), ANSWER_MS);
  }

  function probe(): void {
    if (isAwaiting) return;
    send(PROBE);
    awaitSignOfLife();
  }

  const stopWaking = onWake(probe);

  /** A dead socket takes minutes to report its own close, so that is not waited for. */
  function end(code: number): void {
    const report = onClosed;
    onClosed = undefined;
    clearTimeout(timer);
    stopWaking();
    socket.close(code);
    report?.();
  }

  return {
    listen(onMessage, whenClosed) {
      onClosed = whenClosed;
      awaitSignOfLife();
      socket.addEventListener("open", () => {
        for (const text of unsent ?? []) socket.send(text);
        unsent = undefined;
      });
      socket.addEventListener("message", ({ data }) => {
        if (!onClosed) return;
        isAwaiting = false;
        clearTimeout(timer);
        timer = setTimeout(probe, QUIET_MS);
        const message = JSON.parse(data) as Message & { id?: unknown };
        if (message.id !== PROBE.id) onMessage(message);
      });
      for (const type of ["error", "close"]) socket.addEventListener(type, () => end(GAVE_UP));
    },
    send,
    close: () => end(1000),
  };
}
