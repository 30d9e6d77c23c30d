import { mock } from "node:test";
import { expect } from "chai";
import { socketChannel } from "./page-socket.ts";

describe("a page's socket", () => {
  let own, socket;

  class SilentSocket extends EventTarget {
    bufferedAmount = 0;
    sent = [];
    send = (text) => void this.sent.push(JSON.parse(text));
    close = (code) => void (this.code = code);
    receive = (message) =>
      this.dispatchEvent(new MessageEvent("message", { data: JSON.stringify(message) }));
  }

  function open() {
    const seen = { messages: [], isClosed: false };
    socketChannel("ws://unused").listen(
      (message) => seen.messages.push(message),
      () => (seen.isClosed = true),
    );
    socket.dispatchEvent(new Event("open"));
    socket.receive({ id: 1 });
    return seen;
  }

  beforeEach(() => {
    own = globalThis.WebSocket;
    mock.timers.enable({ apis: ["setTimeout"] });
    globalThis.document = new EventTarget();
    globalThis.WebSocket = function () {
      return (socket = new SilentSocket());
    };
  });

  afterEach(() => {
    mock.timers.reset();
    delete globalThis.document;
    globalThis.WebSocket = own;
  });

  it("asks after a silence, keeps the answer to itself, and gives up when none comes", () => {
    const seen = open();
    mock.timers.tick(20_000);
    socket.receive({ id: socket.sent[0].id });
    mock.timers.tick(20_000);
    expect([seen, socket.sent.length]).to.deep.equal([
      { messages: [{ id: 1 }], isClosed: false },
      2,
    ]);
    mock.timers.tick(10_000);
    expect([seen.isClosed, socket.code]).to.deep.equal([true, 4000]);
  });

  it("asks at once on waking, and waits behind an upload for as long as that moves", () => {
    const seen = open();
    socket.bufferedAmount = 900;
    document.dispatchEvent(new Event("visibilitychange"));
    expect(socket.sent).to.have.length(1);
    socket.bufferedAmount = 400;
    mock.timers.tick(10_000);
    expect(seen.isClosed).to.equal(false);
    mock.timers.tick(10_000);
    expect(seen.isClosed).to.equal(true);
  });
});
