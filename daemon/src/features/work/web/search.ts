import Type from "typebox";
import { OrcaError } from "#protocol";
import { ToolError } from "../../../base/tool-error.ts";
import { BRAVE_KEY_VARIABLE } from "../../../config/providers.ts";
import { defineTool } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { download } from "./download.ts";
import { quoted } from "./quote.ts";

const BRAVE_URL = "https://api.search.brave.com/res/v1/web/search";
const MAX_RESULTS = 10;
const MAX_ANSWER_BYTES = 2 * 1024 * 1024;

/** Brave's results have a `description`, and SearXNG's a `content`. */
type Hit = Partial<Record<"title" | "url" | "description" | "content", string>>;

interface Engine {
  name: string;
  url: string;
  parameters: Record<string, string>;
  headers?: Record<string, string>;
  /** What to do when it refuses a request. */
  advice: string;
}

export function engineOf({ config, env }: Turn): Engine | undefined {
  const { searxng_url: searxng, brave_url: brave = BRAVE_URL } = config.web ?? {};
  if (searxng) {
    return {
      name: "SearXNG",
      url: searxng.replace(/(\/search)?\/?$/, "/search"),
      parameters: { format: "json" },
      advice: "Its settings.yml must list json under search.formats.",
    };
  }
  const key = (env[BRAVE_KEY_VARIABLE] ?? config.savedKeys[BRAVE_KEY_VARIABLE])?.trim();
  if (!key) return undefined;
  return {
    name: "Brave",
    url: brave,
    parameters: { count: `${MAX_RESULTS}`, text_decorations: "false" },
    headers: { "x-subscription-token": key },
    advice: `Check ${BRAVE_KEY_VARIABLE}.`,
  };
}

function hitsIn(body: Buffer, { name }: Engine): Hit[] {
  try {
    const { web, results } = JSON.parse(body.toString()) as {
      web?: { results?: Hit[] };
      results?: Hit[];
    };
    return (web?.results ?? results ?? []).filter((hit) => hit.url);
  } catch {
    throw new ToolError(`${name} did not answer with search results. Check its URL in [web].`);
  }
}

export const searchTool = defineTool({
  name: "web_search",
  description: "Search the web. Gives titles, URLs and snippets; web_fetch {url} reads a result.",
  parameters: Type.Object({ query: Type.String({ minLength: 1, maxLength: 400 }) }),
  concurrent: true,
  intent: ({ query }) => ({ action: "network", target: query }),
  async run({ args, turn }) {
    const engine = engineOf(turn);
    if (!engine || !URL.canParse(engine.url))
      throw new ToolError("The search engine's address in [web] is not a URL.");
    const url = new URL(engine.url);
    for (const [name, value] of Object.entries({ q: args.query, ...engine.parameters }))
      url.searchParams.set(name, value);
    const { statusCode, body } = await download(turn.env, url, {
      method: "GET",
      headers: { accept: "application/json", ...engine.headers },
      signal: turn.signal,
      maxBytes: MAX_ANSWER_BYTES,
    });
    if (statusCode !== 200) {
      const isRefusal = [401, 403, 422].includes(statusCode);
      const advice = isRefusal ? engine.advice : statusCode === 429 ? "Search less often." : "";
      throw new OrcaError(`${engine.name} answered HTTP ${statusCode}. ${advice}`.trim());
    }
    const lines = hitsIn(body, engine)
      .slice(0, MAX_RESULTS)
      .map(({ title = "", url, description, content }, index) =>
        `${index + 1}. ${title}\n${url}\n${description ?? content ?? ""}`.trim(),
      );
    return { output: lines.length > 0 ? quoted(lines.join("\n\n")) : "Nothing was found." };
  },
});
