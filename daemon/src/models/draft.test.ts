import { expect } from "chai";
import fc from "fast-check";
import { Draft } from "./draft.ts";

/** The reply that some chunks come to. What clients were sent must add up to the same. */
function read(chunks, { finish = "stop", guess = false } = {}) {
  const draft = new Draft(guess);
  let shown = { text: "", reasoning: "" };
  const show = () => {
    const { text, reasoning, replacesSent } = draft.takeUnsent();
    if (replacesSent) shown = { text: "", reasoning: "" };
    shown = { text: shown.text + text, reasoning: shown.reasoning + reasoning };
  };
  for (const chunk of chunks) {
    draft.addText(chunk);
    show();
  }
  draft.finish = finish;
  draft.end();
  show();
  expect(shown).to.deep.equal({ text: draft.text, reasoning: draft.reasoning });
  const calls = draft.calls.map((call) => [call.functionName, JSON.parse(call.arguments)]);
  return { ...shown, calls, finish: draft.finish };
}

const reply = (fields) => ({ text: "", reasoning: "", calls: [], finish: "stop", ...fields });

const ls = ["bash", { command: "ls" }];
const hermes = '<tool_call>\n{"name": "bash", "arguments": {"command": "ls"}}\n</tool_call>';
const xml = "<function=bash>\n<parameter=command>\nls\n</parameter>\n</function>";
const dsml = (mark, wrapper) =>
  `<${mark}${wrapper}>\n<${mark}invoke name="bash">\n<${mark}parameter name="command" string="true">ls</${mark}parameter>\n</${mark}invoke>\n</${mark}${wrapper}>`;
const deepSeek = (inner) =>
  `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>${inner}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`;
const forms = [
  hermes,
  '<tool_call>{"name": "bash", "arguments": "{\\"command\\": \\"ls\\"}"}</tool_call>',
  xml,
  `<tool_call>\n${xml}\n</tool_call>`,
  '<function=bash>{"command": "ls"}</function>',
  deepSeek('function<｜tool▁sep｜>bash\n```json\n{"command": "ls"}\n```'),
  deepSeek('bash<｜tool▁sep｜>{"command": "ls"}'),
  dsml("｜DSML｜", "function_calls"),
  dsml("｜DSML｜ ", "calls"),
  dsml("||DSML||", "tool_calls"),
  dsml("", "function_calls"),
];

const thoughts = [
  ["<think>\n41?\n</think>\n\n42.", { reasoning: "41?\n", text: "42." }],
  ["\n<think></think>42.", { text: "42." }],
  ["41?\n</think>\n\n42.", { reasoning: "41?\n", text: "42." }],
  ["Maybe 41.</think>42.", { reasoning: "Maybe 41.", text: "42." }],
  ["Maybe 41.</think>", { reasoning: "Maybe 41." }],
  ["</think>42.", { text: "42." }],
  ["<think>41, or", { reasoning: "41, or" }],
  ["Well.\n<think>41?</think>\n42.", { reasoning: "41?", text: "Well.\n42." }],
  ["<think>Is `</think>` a tag?</think>Yes.", { reasoning: "Is `</think>` a tag?", text: "Yes." }],
  [`<think>${hermes}</think>No.`, { reasoning: hermes, text: "No." }],
  [`List it.\n</think>\n${hermes}`, { reasoning: "List it.\n", calls: [ls] }],
];

const mentions = [
  "Strip `<think>` and `</think>` first.",
  "It ends at `</think>`.",
  "Qwen opens with <think> and ends with </think>, always.",
  "Cut at the </think> tag.",
  "```\n<think>\nhm\n</think>\n```\nLike so.",
  "~~~js\ntext.split(x)\n</think>\n~~~",
  "Calls go in <tool_call> tags, or in <function=name> ones.",
  "  a < b, <thin> and <|x|> <",
  `\`\`\`\`md\n\`\`\`\n${hermes}\n\`\`\`\n\`\`\`\``,
  `1. Send:\n   \`\`\`xml\n   ${hermes}\n   \`\`\``,
  `It says:\n> ${hermes.replaceAll("\n", "")}`,
  `Write \`<tool_call>\n${xml}\n</tool_call>\``,
  ...forms.map((form) => `Like this:\n\`\`\`\`\n${form}\n\`\`\`\``),
  ...forms.map((form) => `Like \`\`${form.replaceAll("\n", "")}\`\``),
];

describe("markup in a reply's text", () => {
  it("takes thought for reasoning", () => {
    for (const [text, fields] of thoughts) expect(read([text]), text).to.deep.equal(reply(fields));
  });

  it("leaves a tag or a call that is only mentioned", () => {
    for (const text of mentions) expect(read([text]), text).to.deep.equal(reply({ text }));
  });

  it("reads each form of call, also after code or a stray backtick", () => {
    for (const text of ["", "Looking. ", "```\na\n```\n", "It`s here.\n", "See `<b>`.\n"])
      for (const form of forms)
        expect(read([`${text}${form}\n${form}\n`]), form).to.deep.equal(
          reply({ text, calls: [ls, ls] }),
        );
  });

  it("keeps values exactly, whatever tags they hold", () => {
    const content = '  a </tool_call> } "\\ </think> </parameter> b\n\n';
    const json = JSON.stringify({ name: "write", arguments: { content } });
    for (const text of [
      `<tool_call>${json}</tool_call>`,
      `<function=write>\n<parameter=content>\n${content}\n</parameter>\n</function>`,
    ])
      expect(read([text]).calls).to.deep.equal([["write", { content }]]);
    const typed = dsml("｜DSML｜", "calls").replace('"true">ls', '"false">[1]');
    expect(read([typed]).calls).to.deep.equal([["bash", { command: [1] }]]);
  });

  it("never makes a call or an answer of half a call", () => {
    for (const form of forms) {
      for (let end = "<tool_c".length; end < form.length; end++) {
        const { text, calls, finish } = read([form.slice(0, end)]);
        expect(text, form.slice(0, end)).to.equal("");
        // Where only a wrapper is left open, the call is whole.
        if (calls.length > 0) expect(calls).to.deep.equal([ls]);
        else expect(finish).to.equal("malformed_call");
      }
    }
  });

  it("runs nothing of markup that is faulty, or that talk follows", () => {
    for (const text of [
      `${hermes}\nis what the file says.`,
      `${hermes}\n<tool_call>\n{"name": "ba`,
      '<tool_call>{"name": "bash", "command": "ls"}</tool_call>',
      "<tool_call>{'name': 'bash'}</tool_call>",
      "<tool_call>bash\n<arg_key>command</arg_key><arg_value>ls</arg_value></tool_call>",
      "<function=edit>\n<parameter=a>\n1\n<parameter=b>\n2\n</parameter>\n</function>",
    ])
      expect(read([text]), text).to.deep.equal(reply({ finish: "malformed_call" }));
  });

  it("comes to the same reply after a wrong guess that it begins in thought", () => {
    for (const text of [...thoughts.map(([each]) => each), ...mentions, ...forms])
      expect(read([text], { guess: true }), text).to.deep.equal(read([text]));
  });

  it("comes to the same reply wherever the chunks end", () => {
    const bits = "<think>|</think>|<tool_call>|<|`|```\n|\n| |word |.|> |{|<｜".split("|");
    const samples = [...thoughts.map(([text]) => text as string), ...mentions, ...forms];
    const texts = fc
      .array(fc.oneof(fc.constantFrom(...bits), fc.constantFrom(...samples)), { maxLength: 6 })
      .map((parts) => parts.join(""));
    const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 6 });
    const property = fc.property(texts, sizes, fc.boolean(), (text, steps, guess) => {
      const chunks = [];
      for (let at = 0; at < text.length;)
        chunks.push(text.slice(at, (at += steps[chunks.length % steps.length])));
      expect(read(chunks, { guess })).to.deep.equal(read([text], { guess }));
    });
    fc.assert(property, { seed: 7, numRuns: 2000 });
  });
});

describe("a reply that repeats itself", () => {
  /** How much of `text` is read before the cut, or undefined if there is none. */
  function cutAt(text, method = "addText") {
    const draft = new Draft(false);
    for (let at = 0; at < text.length; at += 37) {
      draft[method](text.slice(at, at + 37));
      if (draft.isLooping()) return at;
    }
    return undefined;
  }
  const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("");
  const paragraph = lines(80, (i) => `Wait, step ${i} needs another look. `);

  it("is cut, whether it repeats a character, a sentence or a paragraph", () => {
    for (const unit of ["!", "\n", "I will stop here. ", paragraph]) {
      const text = `So. ${unit.repeat(100_000 / unit.length)}`;
      expect(cutAt(text)).to.be.below(21_000);
      expect(cutAt(text, "addReasoning")).to.be.below(21_000);
      expect(cutAt(text, "noteArguments")).to.be.within(56_000, 61_000);
      expect(cutAt(`\`\`\`\n${text}`)).to.be.within(56_000, 61_000);
    }
  });

  it("is not cut for like rows, or for equal ones in a table or a file", () => {
    expect(cutAt(lines(9000, (i) => `case ${i}: passed, no change\n`))).to.equal(undefined);
    expect(cutAt(`| ${"the same | ".repeat(10)}\n`.repeat(400))).to.equal(undefined);
    const sparse = lines(400, (i) => `${"0,".repeat(i)}1${",0".repeat(400 - i)},${i}\\n`);
    for (const file of ["0,0,0,0,0\\n".repeat(5000), sparse])
      expect(cutAt(file, "noteArguments")).to.equal(undefined);
  });
});
