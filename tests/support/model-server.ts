// A scripted model provider on loopback, which refuses what the real APIs are known to refuse.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { anthropicApi } from "./model-server/anthropic.ts";
import { chatApi } from "./model-server/chat.ts";
import { geminiApi } from "./model-server/gemini.ts";
import { responsesApi } from "./model-server/responses.ts";

const apis = [chatApi, anthropicApi, responsesApi, geminiApi];

/**
 * `script(request)` returns, or promises, one of:
 * - `{ text?, reasoning?, calls?: [{ name, args }], finish?, usage? }`, where `text` may be a list of
 *   chunks, `args` a raw string, and `finish` and `usage` are in the API's own words;
 * - `{ status, message?, headers? }`, an HTTP error;
 * - `{ raw(response) }`, for anything else.
 *
 * A request has `api`, `url`, `headers`, `body`, `text`, `bytes`, `model`, `tools` (their names),
 * `results` (the tool outputs), `said` (the user's texts) and `images` (their bytes).
 * A refused one never reaches the script.
 */
export async function startModelServer(
  script,
  { models = ["deepseek-flash", "deepseek-v4-pro"] } = {},
) {
  const requests = [];
  const refusals = [];
  const listings = [];
  /** The reasoning state that this server gave out, by call id or signature. */
  const issued = new Map();
  let serial = 0;
  const nextId = () => String(++serial).padStart(4, "0");

  async function answer(incoming, response) {
    const { url, headers } = incoming;
    const { pathname } = new URL(url, "http://fake");
    if (incoming.method === "GET" && pathname.endsWith("/models")) {
      listings.push({ url, headers });
      const list = pathname.includes("/v1beta/")
        ? {
            models: models.map((id) => ({
              name: `models/${id}`,
              supportedGenerationMethods: ["generateContent"],
            })),
          }
        : { object: "list", data: models.map((id) => ({ id, object: "model" })) };
      return sendJson(response, 200, list);
    }
    const api = apis.find(({ route }) => route.test(pathname));
    if (incoming.method !== "POST" || !api)
      return sendJson(response, 404, { error: { message: "Not Found" } });

    const bytes = await buffer(incoming);
    const text = bytes.toString();
    const body = JSON.parse(text);
    const request = {
      api: api.name,
      url,
      headers,
      body,
      text,
      bytes: bytes.length,
      model: body.model,
      ...api.summarise(body, pathname),
    };
    const refusal = surrogateFault(text) ?? api.refusal(request, issued);
    if (refusal) {
      refusals.push(refusal);
      return sendJson(response, 400, api.error(400, refusal));
    }

    requests.push(request);
    const reply = await script(request);
    if (reply.raw) return reply.raw(response);
    if (reply.status)
      return sendJson(
        response,
        reply.status,
        api.error(reply.status, reply.message ?? "Scripted failure"),
        reply.headers,
      );
    const calls = (reply.calls ?? []).map(({ name, args = {} }) => ({
      name,
      json: typeof args === "string" ? args : JSON.stringify(args),
    }));
    const frames = api.stream(
      { ...reply, chunks: [reply.text ?? []].flat(), calls },
      { request, issued, nextId },
    );
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const frame of frames) response.write(frame);
    response.end();
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => {
      if (incoming.errored) return;
      // Not a status that is retried, so a fault in a test's script shows at once.
      refusals.push(`The script failed: ${error.stack}`);
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, { error: { message: refusals.at(-1) } });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    refusals,
    listings,
    async close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function sendJson(response, status, value, headers = {}) {
  response
    .writeHead(status, { "content-type": "application/json", ...headers })
    .end(JSON.stringify(value));
}

function surrogateFault(text) {
  let isBroken = false;
  if (/\\ud[89a-f]/i.test(text)) {
    JSON.parse(text, (_key, value) => {
      if (typeof value === "string" && !value.isWellFormed()) isBroken = true;
      return value;
    });
  }
  return isBroken
    ? "Failed to parse the request body as JSON: lone leading surrogate in hex escape"
    : undefined;
}
