import { expect } from "chai";
import { targetOf } from "./endpoint.ts";
import { factsOf } from "./facts.ts";

function outputPrice(model, time, settings = {}) {
  const config = { savedKeys: {}, ...settings };
  const target = targetOf(model, { config, env: {} });
  return factsOf(target, config, () => undefined, new Date(time)).pricing?.output;
}

describe("a model's price", () => {
  const friday = "2026-10-16T";

  it("doubles for DeepSeek in the peak hours of a weekday", () => {
    const times = ["00:59", "01:00", "03:59", "04:00", "06:00", "09:59", "10:00"];
    expect(times.map((time) => outputPrice("auto", `${friday}${time}Z`))).to.deep.equal([
      0.6, 1.2, 1.2, 0.6, 1.2, 1.2, 0.6,
    ]);
    expect(outputPrice("auto", "2026-10-17T02:00Z")).to.equal(0.6);
  });

  it("is the user's at every hour, from the most specific table", () => {
    const costing = (output) => ({ pricing: { input_cache_miss: 1, input_cache_hit: 1, output } });
    const models = { "deepseek-flash": costing(7), "deepseek-*": costing(8), "*": costing(9) };
    const prices = ["auto", "deepseek-v4-pro", "groq/x"].map((model) =>
      outputPrice(model, `${friday}02:00Z`, { models }),
    );
    expect(prices).to.deep.equal([7, 8, 9]);
  });

  it("is nothing for a local preset, and unknown for any other unlisted model", () => {
    const prices = ["ollama/qwen3", "groq/x", "deepseek-next"].map((model) =>
      outputPrice(model, 0),
    );
    expect(prices).to.deep.equal([0, undefined, undefined]);
  });
});
