import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import { savedForms } from "../../../tests/support/saved-forms.ts";
import { newSyntaxError } from "./syntax.ts";

const lineOf = async (name, before, after) =>
  (await newSyntaxError(`/repo/${name}`, before && Buffer.from(before), Buffer.from(after)))?.line;

/** The third line of each has its `1` replaced. */
const samples = {
  "a.js": "function f() {\n  g(0);\n  g(1);\n  g(2);\n}\n",
  "a.ts": "function f(): void {\n  g(0);\n  g(1);\n  g(2);\n}\n",
  "a.tsx": "const a = (\n  <p>\n    {g(1)}\n  </p>\n);\n",
  "a.py": "def f():\n    g(0)\n    g(1)\n    g(2)\n",
  "a.go": "package a\nfunc f() {\n\tg(1)\n\tg(2)\n}\n",
  "a.rs": "fn f() {\n    g(0);\n    g(1);\n    g(2);\n}\n",
  "A.java": "class A {\n  void f() {\n    g(1);\n  }\n}\n",
  "A.cs": "class A {\n  void F() {\n    G(1);\n  }\n}\n",
  "a.c": "void f(void) {\n  g(NULL);\n  g(1);\n}\n",
  "a.rb": "def f\n  g(0)\n  g(1)\nend\n",
  "a.php": "<?php\nfunction f() {\n  g(1);\n}\n",
  "a.sh": "f() {\n  g 0\n  g 1\n}\n",
  "a.json": '{\n  "a": 0,\n  "b": 1,\n  "c": 2\n}\n',
  "a.yaml": "a: 0\nb: [0]\nc: [1]\nd: 2\n",
  "a.toml": "[a]\nb = 0\nc = 1\nd = 2\n",
};

describe("the check of syntax", () => {
  it("gives the line of a new error in each language, however the file was saved", async () => {
    for (const [name, text] of Object.entries(samples)) {
      const broken = text.replace("1", name === "a.yaml" ? "1]" : "1)");
      const [sound, bad] = [text.replace("1", "7"), broken].map(savedForms);
      for (const [index, [, before]] of savedForms(text).entries()) {
        expect(await lineOf(name, before, sound[index][1]), `${name} ${index}`).to.equal(undefined);
        expect(await lineOf(name, before, bad[index][1]), `${name} ${index}`).to.equal(3);
      }
      expect(await lineOf(name, undefined, broken), `a new ${name}`).to.be.within(1, 3);
    }
  });

  it("finds wrong indentation in Python, and a block that a shell script leaves open", async () => {
    const text = samples["a.py"];
    expect(await lineOf("a.py", text, text.replace("g(1)", "  g(1)"))).to.equal(3);
    expect(await lineOf("a.py", text, text.replace("g(2)", "if a:"))).to.equal(4);
    const script = 'if a; then\n  echo "${b:-c}"\nfi\n';
    expect(await lineOf("a.sh", script, script.replace("fi\n", ""))).to.be.a("number");
  });

  it("raises no alarm at valid code that a grammar cannot read, or at a relaxed format", async () => {
    const valid = {
      "a.tsx": 'const a = <a href="/?a=1&b=2">Tom & Jerry</a>;',
      "a.ts": 'export type * from "a";',
      "a.c": 'void f(void) { printf("%" PRIu64 "!", va_arg(a, char *)); }',
      "a.sh": "a=$((10#$b + 1))",
      "tsconfig.json": '{\n  // strict\n  "a": 1,\n}',
      ".vscode/settings.json": '{ "a": 1, }',
      "empty.json": "",
      "a.yml": "a: !Ref b\n---\nc: ${{ d }}\n",
      "chart.yaml": "{{- if .a }}\nb: {{ .b }}\n{{- end }}\n",
      "a.toml": "a = 9223372036854775807",
      "a.txt": "((",
    };
    for (const [name, text] of Object.entries(valid))
      expect(await lineOf(name, undefined, text), name).to.equal(undefined);
    expect(await lineOf("package.json", "{}", '{\n  "a": 1,\n}')).to.equal(2);
    expect(await lineOf("package.json", "{}", "{\n  // no\n}")).to.equal(2);
  });

  it("leaves Flow alone, whether the file or its project says so", async () => {
    const typed = "function f(a: ?string): {| b: number |} {\n  return { b: 1 };\n}\n";
    for (const mark of ["// @flow", "/* @flow strict */", "/**\n * Mine.\n * @flow\n */"])
      expect(await lineOf("a.js", undefined, `${mark}\n${typed}`), mark).to.equal(undefined);
    expect(await lineOf("a.js", undefined, `// @flow/parser\n${typed}`)).to.equal(2);
    const project = mkdtempSync(join(tmpdir(), "orca-flow-"));
    writeFileSync(join(project, ".flowconfig"), "");
    const error = await newSyntaxError(join(project, "src/a.jsx"), undefined, Buffer.from(typed));
    rmSync(project, { recursive: true });
    expect(error).to.equal(undefined);
  });

  it("blames an edit for no old error, but for a plainly new one", async () => {
    const text = `let let = = 0;\n${samples["a.js"]}`;
    expect(await lineOf("a.js", text, `\n${text.replace("1", "7")}`)).to.equal(undefined);
    expect(await lineOf("a.js", text, text.replace("1", "1)"))).to.equal(4);
    expect(await lineOf("a.toml", "a = \nb = 1", "c = 1\na = \nb = 1")).to.equal(undefined);
  });

  it("leaves a file that is over its limit unchecked", async () => {
    expect(await lineOf("a.js", undefined, ")".padEnd(512 * 1024 + 1))).to.equal(undefined);
    expect(await lineOf("a.js", undefined, ")".padEnd(1024))).to.equal(1);
  });
});
