// The words in which tests script the fake model, and wait for what follows.
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";

export const say = (text) => ({ text });
export const call = (name, args) => ({ reasoning: `Time for ${name}.`, calls: [{ name, args }] });
export const bash = (command, more = {}) => call("bash", { command, ...more });

/** Gives each reply once, calling those that are functions of the request. Then says "done". */
export function inOrder(...replies) {
  let next = 0;
  return (request) => {
    const reply = replies[next++] ?? say("done");
    return typeof reply === "function" ? reply(request) : reply;
  };
}

/** A promise with an `open()` that resolves it. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return Object.assign(opened, { open });
}

/** A reply that sends `before`, waits for the gate, and then sends `after`. */
export const pausedReply = (before, held, after) => ({
  async raw(response) {
    const send = (delta, finish_reason = null) =>
      response.write(
        `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`,
      );
    response.writeHead(200, { "content-type": "text/event-stream" });
    send({ content: before });
    await held;
    send({ content: after }, "stop");
    response.end("data: [DONE]\n\n");
  },
});

/** The id in the latest result that names a task. */
export const lastTaskId = (request) =>
  [...request.results.join("\n").matchAll(/task_id: (\S+)/g)].at(-1)[1];

/** Resolves with the first truthy value of `probe`. */
export async function until(probe, what, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(25);
  }
}

/** The error that a promise rejects with. */
export const rejection = (promise) =>
  promise.then(
    (value) => expect.fail(`Expected an error, and got ${JSON.stringify(value)}`),
    (error) => error,
  );

/** Each Chat Completions request must extend the one before, or the provider's cache is lost. */
export function expectOnlyGrowth(requests) {
  expect(requests.length).to.be.above(1);
  requests.reduce((earlier, later) => {
    expect(JSON.stringify(later.body.tools)).to.equal(JSON.stringify(earlier.body.tools));
    expect(later.body.messages.slice(0, earlier.body.messages.length)).to.deep.equal(
      earlier.body.messages,
    );
    return later;
  });
}
