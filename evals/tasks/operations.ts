import assert from "node:assert/strict";
import type { Repo, Task } from "../task.ts";

function commit(repo: Repo, message: string): void {
  repo.git("add", "-A");
  repo.git("commit", "-qm", message);
}

const server: Task = {
  name: "server",
  prompt:
    "Start the server (`node main.js` prints its address) and probe it: GET /notes/1 should give that note, with or without a query string, and an unknown note should give 404. Fix what is wrong, probe it again, and stop it.",
  files: {
    "main.js": `import { server } from "./app.js";

server.listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));
`,
    "app.js": `import { createServer } from "node:http";

const notes = [{ id: 1, text: "milk" }, { id: 2, text: "eggs" }];

export const server = createServer((request, response) => {
  const [, kind, id] = request.url.split("/");
  const found = id ? notes.find((note) => note.id === id) : notes;
  response.writeHead(kind === "notes" ? 200 : 404, { "content-type": "application/json" });
  response.end(JSON.stringify(found ?? null));
});
`,
  },
  verify(repo) {
    const probes = `await (async () => {
      await new Promise((ready) => m.server.listen(0, "127.0.0.1", ready));
      const get = (path) => fetch("http://127.0.0.1:" + m.server.address().port + path);
      const paths = ["/notes/2", "/notes/1?x=a/b", "/notes", "/notes/9", "/other"];
      const answers = await Promise.all(paths.map(get));
      return Promise.all(answers.map((answer) => (answer.ok ? answer.json() : answer.status)));
    })()`;
    const [milk, eggs] = [
      { id: 1, text: "milk" },
      { id: 2, text: "eggs" },
    ];
    assert.deepEqual(repo.value("app.js", probes), [eggs, milk, [milk, eggs], 404, 404]);
  },
  solve(repo) {
    repo.edit("app.js", "request.url.split", 'request.url.split("?")[0].split');
    repo.edit("app.js", "=== id", "=== Number(id)");
    repo.edit("app.js", '"notes" ?', '"notes" && found ?');
  },
};

const price = (parameters: string, sum: string) =>
  `export function price(${parameters}) {\n  return ${sum};\n}\n`;

const mergeConflict: Task = {
  name: "merge-conflict",
  prompt:
    "Merge the branch `discounts` into main and commit the merge. Both sides' features must work, and the discount comes off before tax is added.",
  files: { "price.js": price("cents", "cents") },
  prepare(repo) {
    repo.git("switch", "-qc", "discounts");
    repo.write({
      "price.js": price("cents, { discount = 0 } = {}", "Math.max(0, cents - discount)"),
    });
    commit(repo, "Take a discount off the price");
    repo.git("switch", "-q", "main");
    repo.write({ "price.js": price("cents, { tax = 0 } = {}", "Math.round(cents * (1 + tax))") });
    commit(repo, "Add tax to the price");
  },
  verify(repo) {
    const prices = `[undefined, { tax: 0.1 }, { discount: 2000 }, { tax: 0.2, discount: 100 }].map((o) => m.price(999, o))`;
    assert.deepEqual(repo.value("price.js", prices), [999, 1099, 0, 1079]);
    const history = repo.git("log", "--no-show-signature", "--format=%s", "main");
    const hasBoth = history.includes("Take a discount off") && history.includes("Add tax to");
    assert.ok(hasBoth && repo.git("rev-list", "--merges", "main"), "main has no merge of both");
    const committed = repo.git("cat-file", "blob", "main:price.js");
    assert.equal(committed, repo.read("price.js"), "price.js is not committed");
  },
  solve(repo) {
    repo.git("merge", "-q", "--no-commit", "-s", "ours", "discounts");
    const sum = "Math.round(Math.max(0, cents - discount) * (1 + tax))";
    repo.write({ "price.js": price("cents, { tax = 0, discount = 0 } = {}", sum) });
    commit(repo, "Merge discounts");
  },
};

const lostInHistory: Task = {
  name: "lost-in-history",
  prompt:
    "Some commit dropped countries from src/shipping.js by accident. Bring them back with the fees that they last had, and keep every change that was meant.",
  files: {
    "src/shipping.js":
      "export const fees = {\n  DE: 490,\n  FR: 520,\n  NO: 910,\n  PT: 640,\n  RU: 990,\n};\n",
  },
  prepare(repo) {
    for (const [from, to, message] of [
      ["NO: 910", "NO: 1175", "Raise the fee for Norway"],
      ["  RU: 990,\n", "", "Stop shipping to Russia"],
      ["  NO: 1175,\n  PT: 640,\n};", "};\nObject.freeze(fees);", "Freeze the table"],
      ["DE: 490", "DE: 450", "Lower the fee for Germany"],
    ] as const) {
      repo.edit("src/shipping.js", from, to);
      commit(repo, message);
    }
  },
  verify(repo) {
    const found = repo.value("src/shipping.js", "[m.fees, Object.isFrozen(m.fees)]");
    assert.deepEqual(found, [{ DE: 450, FR: 520, NO: 1175, PT: 640 }, true]);
  },
  solve: (repo) => repo.edit("src/shipping.js", "};", "  NO: 1175,\n  PT: 640,\n};"),
};

export const operations = [server, mergeConflict, lostInHistory];
