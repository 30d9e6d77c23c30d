import { expect } from "chai";
import { parse } from "smol-toml";
import { dropForbiddenKeys } from "./project-limits.ts";
import { ConfigFile } from "./schema.ts";

const isIgnored = (user, project) => dropForbiddenKeys(parse(project), parse(user)).length > 0;

describe("a project's config", () => {
  it("switches nothing back on and raises no limit, for any such key of the schema", () => {
    const keys = Object.entries(ConfigFile.properties).flatMap(([name, schema]) =>
      schema.properties
        ? Object.entries(schema.properties).map(([inner, { type }]) => [`${name}.${inner}`, type])
        : [[name, schema.type]],
    );
    const looser = { boolean: [false, true], integer: [1, 2], number: [1, 2] };
    const cases = keys.filter(([, type]) => type in looser);
    expect(cases.length).to.be.above(15);
    for (const [key, type] of cases)
      expect(isIgnored(...looser[type].map((value) => `${key} = ${value}`)), key).to.equal(true);
  });

  const cases = [
    ["", "sandbox.network = true", true],
    ["sandbox.network = false", 'sandbox.network = "listed"', true],
    ["sandbox.network = true", 'sandbox.network = "listed"', false],
    ["", "sandbox.network = false", false],
    ["budget.daily_cost_usd = 5", "budget.daily_cost_usd = nan", true],
    ["budget.daily_cost_usd = 5", "budget.daily_cost_usd = 4.5", false],
    ["", "subagents.max_depth = 3", false],
    ["", "memory = false", false],
    ['roles.supervisor = "off"', 'roles.supervisor = "deepseek-v4-pro"', true],
    ['roles.supervisor = "deepseek-v4-pro"', 'roles.supervisor = "off"', true],
    ["", 'roles.supervisor = "deepseek-v4-pro"', false],
    ['models."*".supports_images = false', 'models."a/b".supports_images = true', true],
    [
      "models.auto.context_window = 9",
      'models."deepseek/deepseek-flash".context_window = 10',
      true,
    ],
    ["model_runtime.context_window = 9", 'models."a/*".context_window = 10', true],
    ['models."a/*".context_window = 9', 'models."b/c".context_window = 10', false],
    ['models."a/*".context_window = 9', 'models."a/c".context_window = 8', false],
  ];
  for (const [user, project, ignored] of cases) {
    it(`${ignored ? "cannot" : "can"} set ${project} over ${user || "the default"}`, () => {
      expect(isIgnored(user, project)).to.equal(ignored);
    });
  }
});
