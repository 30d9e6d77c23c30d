import { expect } from "chai";
import { familyOf, modelsByFamily } from "./model-families.ts";

describe("families of models", () => {
  it("are the same whoever serves the model", () => {
    const families = {
      "deepseek-flash": "DeepSeek",
      "anthropic/claude-sonnet-5-6": "Claude",
      "openrouter/anthropic/claude-opus-5": "Claude",
      "openai/o3-mini": "GPT",
      "groq/openai/gpt-oss-120b": "GPT",
      "together/meta-llama/Meta-Llama-3.1-8B": "Llama",
      "ollama/qwen2.5-coder:7b": "Qwen",
      "mistral/devstral-medium": "Mistral",
      "local/constructor": "Constructor",
      "local/7": "7",
    };
    for (const [model, family] of Object.entries(families))
      expect(familyOf(model)).to.equal(family);
  });

  it("start with the one in use, and each with its highest version", () => {
    const names = ["a/gpt-9", "a/qwen3", "a/claude-5", "a/gpt-10"];
    const models = names.map((name) => ({ name, contextWindow: 1000, supportsImages: false }));
    const sorted = modelsByFamily([{ name: "a", hasKey: true, models }], "b/qwen2");
    expect(sorted.map(({ value }) => value)).to.deep.equal([
      "a/qwen3",
      "a/claude-5",
      "a/gpt-10",
      "a/gpt-9",
    ]);
  });
});
