// The daemon's model client on its own, against a fake server and with deadlines of a test's choosing.
import { createModels } from "../../daemon/src/models/index.ts";
import { standardDeadlines } from "../../daemon/src/models/transport.ts";
import { afterTest } from "./cleanup.ts";
import { startModelServer } from "./model-server.ts";
import { apis } from "./providers.ts";

const noCatalog = { factsOf: () => undefined, refresh: async () => {} };

/** `ask(model, more)` resolves to the reply, with the `retries` and the `streamed` text that led to it. */
export async function modelClient(script, timing = {}) {
  const server = await startModelServer(script);
  afterTest(() => server.close());
  const table = (api) => ({ api, base_url: server.url, api_key_env: "KEY" });
  const providers = Object.fromEntries(apis.map((api) => [api, table(api)]));
  const config = { providers: { ...providers, mistral: table("chat") }, savedKeys: {} };
  const models = createModels(noCatalog, { ...standardDeadlines, firstRetryMs: 1, ...timing });

  async function ask(model = "chat/m", { key = "first-key", ...more } = {}) {
    const seen = { retries: [], streamed: "" };
    const reply = await models.complete({
      model,
      system: "Be brief.",
      tools: [],
      messages: [{ role: "user", text: "hi" }],
      effort: "max",
      access: { config, env: { KEY: key }, sessionId: "session" },
      signal: new AbortController().signal,
      onText: (text) => (seen.streamed += text),
      onRetry: ({ reason }) =>
        Object.assign(seen, { streamed: "" }).retries.push(reason.text ?? reason),
      ...more,
    });
    return { ...reply, ...seen };
  }
  return { server, ask };
}
