// Providers of each API, all served by a world's fake model.
import { createWorld } from "./world.ts";

/** By provider, each of which is named after its API. */
export const modelOf = {
  chat: "chat/qwen3",
  anthropic: "anthropic/claude-sonnet-5-6",
  responses: "responses/gpt-5.6-terra",
  gemini: "gemini/gemini-3-pro",
};
export const apis = Object.keys(modelOf);

export const keyOf = (api) => `key-of-${api}-0123456789`;

const providerTables = (url) =>
  apis
    .map(
      (api) =>
        `[providers.${api}]\napi = "${api}"\nbase_url = "${url}"\napi_key_env = "${api.toUpperCase()}_KEY"\n`,
    )
    .join("");

export const pricing = (model, { miss = 1, hit = 0.1, output = 2 } = {}) =>
  `[models."${model}".pricing]\ninput_cache_miss = ${miss}\ninput_cache_hit = ${hit}\noutput = ${output}\n`;

export async function worldWithProviders({ config = "", ...options } = {}) {
  const w = await createWorld({ ...options, config: (url) => `${config}\n${providerTables(url)}` });
  for (const api of apis) w.env[`${api.toUpperCase()}_KEY`] = keyOf(api);
  return w;
}

export const read = (...paths) => ({
  reasoning: "I should read.",
  calls: paths.map((path) => ({ name: "read_file", args: { path } })),
});
