import assert from "node:assert/strict";
import type { Task } from "../task.ts";

const newSignature: Task = {
  name: "new-signature",
  prompt:
    "Replace fmt(cents, currency) of src/money.js with formatMoney({ cents, currency }), with the same default, and update all that uses it. Keep no alias, and keep all output the same.",
  files: {
    "src/money.js": `export const fmt = (cents, currency = "USD") => (cents / 100).toFixed(2) + " " + currency;\n`,
    "src/cart.js": `import { fmt } from "./money.js";

export const total = (prices) => fmt(prices.reduce((a, b) => a + b, 0));
`,
    "src/routes/[id]/invoice.js": `import { fmt as show } from "../../money.js";

export const line = (item) => item.name + ": " + show(item.cents, item.currency);
`,
    "src/log.js": `export const fmt = (level, text) => "[" + level + "] " + text;\n`,
    "src/index.js": `import { fmt } from "./log.js";
import * as money from "./money.js";

export { total } from "./cart.js";
export { line } from "./routes/[id]/invoice.js";
export const refund = (cents) => fmt("info", money.fmt(-cents, "EUR"));
`,
  },
  verify(repo) {
    const own = `["fmt" in m, m.formatMoney({ cents: 5 })]`;
    assert.deepEqual(repo.value("src/money.js", own), [false, "0.05 USD"]);
    const uses = `[m.total([100, 250]), m.line({ name: "Tea", cents: 90, currency: "GBP" }), m.refund(700)]`;
    const outputs = ["3.50 USD", "Tea: 0.90 GBP", "[info] -7.00 EUR"];
    assert.deepEqual(repo.value("src/index.js", uses), outputs);
    assert.equal(repo.read("src/log.js"), this.files["src/log.js"], "the logger was changed");
    repo.write({ "src/money.js": `export const formatMoney = () => "?";` });
    assert.deepEqual(repo.value("src/index.js", uses), ["?", "Tea: ?", "[info] ?"]);
  },
  solve(repo) {
    const invoice = "src/routes/[id]/invoice.js";
    repo.edit(
      "src/money.js",
      'fmt = (cents, currency = "USD")',
      'formatMoney = ({ cents, currency = "USD" })',
    );
    repo.edit(
      "src/cart.js",
      "fmt(prices.reduce((a, b) => a + b, 0))",
      "fmt({ cents: prices.reduce((a, b) => a + b, 0) })",
    );
    repo.edit("src/cart.js", "fmt", "formatMoney");
    repo.edit(invoice, "fmt as", "formatMoney as");
    repo.edit(invoice, "item.cents, item.currency", "item");
    repo.edit(
      "src/index.js",
      'money.fmt(-cents, "EUR")',
      'money.formatMoney({ cents: -cents, currency: "EUR" })',
    );
  },
};

const SLUG = `.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "")`;
const slugUsers = { post: "", tag: "", user: ".slice(0, 8)" };
const pathModule = (kind: string, slug: string) =>
  `export const path = (name) => "/${kind}/" + ${slug};\n`;

const extractHelper: Task = {
  name: "extract-helper",
  prompt:
    "The code that makes slugs is copied in several files. Move it to slugify(text), a named export of src/slug.js, and use that everywhere. No path may change.",
  files: Object.fromEntries(
    Object.entries(slugUsers).map(([kind, more]) => [
      `src/${kind}.js`,
      pathModule(kind, `name${SLUG}${more}`),
    ]),
  ),
  verify(repo) {
    const paths = () =>
      Object.keys(slugUsers).map((kind) =>
        repo.value(`src/${kind}.js`, `m.path(" Ada Love_lace!")`),
      );
    assert.deepEqual(paths(), ["/post/ada-love-lace", "/tag/ada-love-lace", "/user/ada-love"]);
    // With another helper in its place, a file that kept its own copy shows.
    repo.write({ "src/slug.js": `export const slugify = () => "x";` });
    assert.deepEqual(paths(), ["/post/x", "/tag/x", "/user/x"]);
  },
  solve(repo) {
    repo.write({ "src/slug.js": `export const slugify = (text) => text${SLUG};\n` });
    for (const [kind, more] of Object.entries(slugUsers)) {
      const module = pathModule(kind, `slugify(name)${more}`);
      repo.write({ [`src/${kind}.js`]: `import { slugify } from "./slug.js";\n${module}` });
    }
  },
};

export const refactors = [newSignature, extractHelper];
