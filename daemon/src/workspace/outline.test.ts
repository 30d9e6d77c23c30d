import { expect } from "chai";
import { outlineOf } from "./outline.ts";

const samples = {
  "a.ts": [
    "// é😀\n@Entity()\nclass A<T> {\n  go = async (x: T) => {\n    [].map((y) => y);\n  };\n  get(\n    a: string,\n    b = 1,\n  ): void {}\n}\nexport const f = () => 1;\ntype B = {\n  b: 1;\n};",
    [
      "2-11 class A<T>",
      " 4-6 go = async (x: T)",
      " 7-10 get(a: string, b = 1): void",
      "12-12 f = ()",
      "13-15 type B =",
    ],
  ],
  "a.jsx": [
    "export default function App() {\n  return <a onClick={() => 1} />;\n}\nexports.b = function () {};",
    ["1-3 function App()", "4-4 exports.b = function ()"],
  ],
  "a.tsx": [
    "export const List = memo(forwardRef((props) => {\n  const a = props.map(() => {\n  });\n}));\nconst b = c.map((d) => d);",
    ["1-4 List = memo(forwardRef((props)"],
  ],
  "a.py": [
    "class A(B):\r\n    # why\r\n    @property\r\n    async def go(self) -> int:\r\n        return 1\r\n",
    ["1-5 class A(B)", " 4-5 async def go(self) -> int"],
  ],
  "a.go": [
    "package a\ntype A struct {\n\tb int\n}\nfunc (a *A) Go() error {\n\treturn nil\n}\n",
    ["2-4 A struct", "5-7 func (a *A) Go() error"],
  ],
  "a.rs": [
    "pub struct A;\nimpl Go for A {\n    fn go(&self) {}\n}",
    ["1-1 pub struct A", "2-4 impl Go for A", " 3-3 fn go(&self)"],
  ],
  "A.java": [
    "class A {\n  @Override\n  public int go() { return 1; }\n}",
    ["1-4 class A", " 2-3 public int go()"],
  ],
  "A.cs": [
    "namespace N {\n  class A {\n    [Fact]\n    void Go() {}\n  }\n}",
    ["1-6 namespace N", " 2-5 class A", "  3-4 void Go()"],
  ],
  "a.h": [
    "struct a { int b; };\nchar *name(struct a *it);\nint main(void) {\n}",
    ["1-1 struct a", "2-2 char *name(struct a *it)", "3-4 int main(void)"],
  ],
  "a.rb": ["class A < B\n  def go(x)\n  end\nend", ["1-4 class A < B", " 2-3 def go(x)"]],
  "a.php": [
    "<?php\nclass A {\n  public function go() {}\n}",
    ["2-4 class A", " 3-3 public function go()"],
  ],
  "a.sh": ["go() {\n  :\n}", ["1-3 go()"]],
};

describe("outlines", () => {
  for (const [name, [source, expected]] of Object.entries(samples)) {
    it(`finds what ${name} defines, with its lines and nesting`, async () => {
      const { definitions, hasErrors } = await outlineOf(name, source);
      const shown = definitions.map(
        ({ depth, firstLine, lastLine, signature }) =>
          `${" ".repeat(depth)}${firstLine}-${lastLine} ${signature}`,
      );
      expect({ shown, hasErrors }).to.deep.equal({ shown: expected, hasErrors: false });
    });
  }

  it("gives what it can of a file that is being edited", async () => {
    const { definitions, hasErrors } = await outlineOf("a.js", "function a() {}\nlet = (;");
    expect([definitions[0].signature, hasErrors]).to.deep.equal(["function a()", true]);
  });
});
