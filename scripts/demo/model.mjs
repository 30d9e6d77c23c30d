// Serves scripted replies over Chat Completions on loopback, a word at a time.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const BYTES_PER_TOKEN = 4;
const tokensIn = (value) => Math.ceil(JSON.stringify(value).length / BYTES_PER_TOKEN);

export async function serveScript(replyTo, { wordDelayMs }) {
  let [calls, lastInput] = [0, 0];

  async function answer(request, response) {
    if (request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    const reply = replyTo(body);
    const send = (delta, finish_reason = null, usage) =>
      response.write(
        `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`,
      );

    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const [field, text = ""] of [
      ["reasoning_content", reply.reasoning],
      ["content", reply.text],
    ]) {
      for (const word of text.match(/\S+\s*/g) ?? []) {
        send({ [field]: word });
        await sleep(wordDelayMs);
      }
    }
    if (reply.call) {
      await sleep(10 * wordDelayMs);
      const call = { name: reply.call.name, arguments: JSON.stringify(reply.call.args) };
      send({ tool_calls: [{ index: 0, id: `call_${++calls}`, type: "function", function: call }] });
    }
    // Each request extends the last, which a provider would serve from its cache.
    const input = tokensIn(body);
    send({}, reply.call ? "tool_calls" : "stop", {
      prompt_tokens: input,
      completion_tokens: tokensIn(reply),
      prompt_tokens_details: { cached_tokens: Math.min(lastInput, input) },
    });
    lastInput = input;
    return response.end("data: [DONE]\n\n");
  }

  const server = createServer((request, response) => {
    answer(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
