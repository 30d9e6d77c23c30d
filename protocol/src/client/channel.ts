// JSON-RPC over anything that carries whole messages.
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  type DataCallback,
  type Message,
  type MessageConnection,
  RAL,
  createMessageConnection,
} from "vscode-jsonrpc";

/** A socket's lines, a WebSocket's frames, or the messages between an editor and its panel. */
export interface Channel {
  /** Called once. `onClosed` comes after the last message, whichever side ended it. */
  listen(onMessage: (message: Message) => void, onClosed: () => void): void;
  /** Drops the message once the channel has closed. */
  send(message: Message): void;
  /** Stops reading, where the transport can. */
  setPaused?(isPaused: boolean): void;
  close(): void;
}

const platform = globalThis as { setImmediate?: (callback: () => void) => unknown };

/** Browsers slow a chain of timeouts down, to one a second in a hidden tab, but not messages. */
function afterMessage(callback: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.addEventListener("message", () => {
    port1.close();
    callback();
  });
  port1.start();
  port2.postMessage(null);
}

// The library's entry for Node loads `crypto`, which every client would wait for.
// With a reader and a writer of our own, and no use of its cancellation tokens,
// this is all that it needs of a platform. It never cancels the callback.
RAL.install({
  console,
  timer: {
    setImmediate(callback: () => void) {
      (platform.setImmediate ?? afterMessage)(callback);
      return { dispose() {} };
    },
  },
} as unknown as RAL);

/** The name of a message to ourselves, which a peer cannot guess. */
export const privateMethod = (name: string): string => `$/${name}/${Math.random()}`;

/**
 * Call `listen()` on the result. `onClosed` runs after the channel has closed and every
 * message that came before has been handled.
 */
export function connectChannel(channel: Channel, onClosed: () => void): MessageConnection {
  // The library handles one queued message per tick and drops the rest when disposed,
  // so a marker goes through the same queue and closes the connection when its turn comes.
  const drained = { jsonrpc: "2.0", method: privateMethod("drained") };
  class Reader extends AbstractMessageReader {
    listen(deliver: DataCallback) {
      channel.listen(deliver, () => deliver(drained));
      return { dispose() {} };
    }
  }
  class Writer extends AbstractMessageWriter {
    write(message: Message): Promise<void> {
      channel.send(message);
      return Promise.resolve();
    }
    end(): void {}
  }
  const connection = createMessageConnection(new Reader(), new Writer());
  connection.onNotification(drained.method, () => {
    connection.dispose();
    onClosed();
  });
  return connection;
}
