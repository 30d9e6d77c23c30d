// The demo's sample project, and what its scripted model says and does about it.

export const task = "The tests fail. Find out why and fix it.";

export const project = {
  "package.json": `{ "name": "cart", "type": "module", "scripts": { "test": "node cart.test.js" } }\n`,
  "cart.js": `/** The price of a cart in cents, after a discount in percent. */
export function total(items, discount = 0) {
  const sum = items.reduce((cents, item) => cents + item.price, 0);
  return Math.round(sum * (1 - discount / 100));
}
`,
  "cart.test.js": `import { total } from "./cart.js";

const tea = { price: 450, quantity: 1 };
const mugs = { price: 1200, quantity: 2 };
const cases = [
  ["one item", total([tea]), 450],
  ["several of an item", total([mugs]), 2400],
  ["a discount", total([tea, mugs], 10), 2565],
];
for (const [name, actual, expected] of cases) {
  if (actual === expected) console.log(\`ok    \${name}\`);
  else console.log(\`FAIL  \${name}: expected \${expected}, got \${actual}\`);
}
process.exitCode = cases.every(([, actual, expected]) => actual === expected) ? 0 : 1;
`,
};

const runTests = { name: "bash", args: { command: "node cart.test.js" } };

const steps = [
  { reasoning: "Run the tests first, to see which ones fail and how.", call: runTests },
  { call: { name: "read_file", args: { path: "cart.js" } } },
  {
    reasoning: "1200 in place of 2400: the sum never looks at the quantity.",
    call: {
      name: "edit",
      args: {
        path: "cart.js",
        old_text: "cents + item.price,",
        new_text: "cents + item.price * item.quantity,",
      },
    },
  },
  { call: runTests },
];

const fixed =
  "Fixed. `total` added each **price** once and ignored its **quantity**. All three tests pass now.";
const notFixed = "The tests did not pass, and a scripted model cannot try anything else.";
const offScript =
  "This model is scripted, and its script is over. Everything else is real: try `/help` or `/changes`.";

/** The reply to a request. It claims success only when the real tests printed it. */
export function replyTo({ messages, tools = [] }) {
  const replies = messages.filter(({ role }) => role === "assistant").length;
  if (tools.length === 0 || replies > steps.length) return { text: offScript };
  if (replies < steps.length) return steps[replies];
  const output = messages.findLast(({ role }) => role === "tool")?.content ?? "";
  return { text: output.match(/^ok /gm)?.length === 3 ? fixed : notFixed };
}
