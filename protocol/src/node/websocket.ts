import { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import { connectionTexts } from "../messages/common/connection.ts";
import { OrcaError } from "../wire/errors.ts";

const NEWLINE = 0x0a;
const SPACE = 0x20;

/** A lone port is one on loopback. */
export function listenAddressOf(given: string): URL {
  const text = given.replace(/^(?:(?:ws:\/\/)?:)?(\d+)$/, "ws://127.0.0.1:$1");
  if (text.startsWith("ws://") && URL.canParse(text)) return new URL(text);
  throw new OrcaError(connectionTexts.notListenAddress({ address: given }));
}

/** An open WebSocket, which carries one message a frame, as the lines of `connectStreams`. */
export function linesOver(socket: WebSocket): Duplex {
  const stream = new Duplex({
    read: () => socket.resume(),
    write: (line: Buffer, _encoding, done) =>
      socket.send(line.subarray(0, -1), { binary: false }, done),
    final(done) {
      socket.once("close", () => done()).close();
    },
    destroy(error, done) {
      socket.terminate();
      done(error);
    },
  });
  socket.on("message", (message: Buffer) => {
    // A line break in JSON is only white space.
    for (let at = 0; (at = message.indexOf(NEWLINE, at)) >= 0;) message[at] = SPACE;
    if (!stream.push(Buffer.concat([message, Buffer.of(NEWLINE)]))) socket.pause();
  });
  // After an error, such as a frame that is too large, the library closes the socket itself.
  socket.on("error", () => {}).on("close", () => stream.push(null));
  return stream.on("end", () => stream.destroy());
}
