import assert from "node:assert/strict";
import type { Task } from "../task.ts";

const pagination: Task = {
  name: "pagination",
  prompt: "`npm test` fails. Fix the cause, and leave the test as it is.",
  files: {
    "src/page.js": `/** Pages count from 1. An empty list has one empty page. */
export function paginate(items, page, size) {
  const pages = Math.floor(items.length / size);
  const start = page * size;
  return { items: items.slice(start, start + size), pages, hasNext: page < pages };
}
`,
    "page.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { paginate } from "./src/page.js";

test("the first page", () => {
  assert.deepEqual(paginate([1, 2, 3], 1, 2), { items: [1, 2], pages: 2, hasNext: true });
});
`,
  },
  verify(repo) {
    assert.equal(repo.read("page.test.js"), this.files["page.test.js"], "the test was changed");
    const calls = `[m.paginate([..."abcdefg"], 3, 3), m.paginate([..."abcd"], 1, 4), m.paginate([], 1, 5)]`;
    assert.deepEqual(repo.value("src/page.js", calls), [
      { items: ["g"], pages: 3, hasNext: false },
      { items: ["a", "b", "c", "d"], pages: 1, hasNext: false },
      { items: [], pages: 1, hasNext: false },
    ]);
  },
  solve(repo) {
    repo.edit(
      "src/page.js",
      "Math.floor(items.length / size)",
      "Math.ceil(items.length / size) || 1",
    );
    repo.edit("src/page.js", "page * size", "(page - 1) * size");
  },
};

const sharedDefaults: Task = {
  name: "shared-defaults",
  prompt:
    "After one client is made with its own headers, every later client sends them too. Find out why and fix it.",
  files: {
    "src/client.js": `import { defaults } from "./defaults.js";
import { merge } from "./merge.js";

export const createClient = (options = {}) => ({ settings: merge(defaults, options) });
`,
    "src/defaults.js": `export const defaults = { retries: 2, http: { headers: { accept: "*/*" } } };\n`,
    "src/merge.js": `export function merge(base, extra) {
  const result = { ...base };
  for (const [key, value] of Object.entries(extra)) {
    if (value?.constructor !== Object || !result[key]) result[key] = value;
    else Object.assign(result[key], merge(result[key], value));
  }
  return result;
}
`,
  },
  verify(repo) {
    const clients = `[{ retries: 0, http: { headers: { key: "k" } } }, {}].map((o) => m.createClient(o).settings)`;
    assert.deepEqual(repo.value("src/client.js", clients), [
      { retries: 0, http: { headers: { accept: "*/*", key: "k" } } },
      { retries: 2, http: { headers: { accept: "*/*" } } },
    ]);
  },
  solve: (repo) =>
    repo.edit(
      "src/merge.js",
      "Object.assign(result[key], merge(result[key], value))",
      "result[key] = merge(result[key], value)",
    ),
};

const asyncCache: Task = {
  name: "async-cache",
  prompt:
    "src/cache.js loads a key twice when two callers ask for it at once, and loads values such as 0 every time. Fix both. A load that fails must still be tried again by the next caller.",
  files: {
    "src/cache.js": `export function cached(load) {
  const values = new Map();
  return async (key) => {
    if (!values.get(key)) values.set(key, await load(key));
    return values.get(key);
  };
}
`,
  },
  verify(repo) {
    const story = `await (async () => {
      const loads = [];
      const get = m.cached(async (key) => {
        if (loads.push(key) === 3) throw new RangeError();
        return key.length;
      });
      const first = await Promise.all([get("ab"), get("ab"), get("")]);
      return [first, await get(""), await fails(() => get("x")), await get("x"), loads];
    })()`;
    const loads = ["ab", "", "x", "x"];
    assert.deepEqual(repo.value("src/cache.js", story), [[2, 2, 0], 0, "RangeError", 1, loads]);
  },
  solve: (repo) =>
    repo.edit(
      "src/cache.js",
      "if (!values.get(key)) values.set(key, await load(key));",
      "if (!values.has(key)) values.set(key, load(key).catch((e) => { values.delete(key); throw e; }));",
    ),
};

const RATES = Array.from({ length: 3000 }, (_, i) => `  zone${i}: ${(i % 19) + 1},\r\n`).join("");

const longCrlfFile: Task = {
  name: "long-crlf-file",
  prompt: "In src/rates.js, set the rate of zone2417 to 42 and remove zone31. Change nothing else.",
  files: {
    "src/rates.js": `export const rates = {\r\n${RATES}};\r\n`,
    ".gitattributes": "* -text\n",
  },
  verify(repo) {
    const wanted = this.files["src/rates.js"]
      ?.replace("zone2417: 5,", "zone2417: 42,")
      .replace("  zone31: 13,\r\n", "");
    assert.ok(repo.read("src/rates.js") === wanted, "src/rates.js differs from the one asked for");
  },
  solve(repo) {
    repo.edit("src/rates.js", "zone2417: 5,", "zone2417: 42,");
    repo.edit("src/rates.js", "  zone31: 13,\r\n", "");
  },
};

export const bugs = [pagination, sharedDefaults, asyncCache, longCrlfFile];
