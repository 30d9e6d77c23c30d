import { expect } from "chai";
import { isPlainlyReadOnly } from "./read-only.ts";

const readOnly = [
  "seq 1 600; echo step-$((3*7))",
  "git status",
  "git --no-pager -C app log --oneline -5 && git branch -a",
  "cat x | head -n 3",
  "ls *.ts 2>/dev/null || echo none >&2",
  "grep -rn 'a b' src 2>&1 | sort -u | uniq -c",
  "sed -n '10,20p' file",
  "find . -name '*.ts' | xargs wc -l",
  'for f in a b; do [ -f "$f" ] && cat "$f"; done',
  'echo "in $(pwd)"',
  "timeout 5 rg --pretty foo",
  "cat <<'END'\n`touch x`\nEND",
  "ls \\\n  -l",
  "wc -l < file",
  "awk -F, 'NR>=10 && NR<=20 {print $1}' file | LC_ALL=C sort",
  "find . -name '*.ts' -exec grep -l a {} + | xargs -I{} head -1 {}",
  "git remote get-url origin; git config user.name",
  "cat <<'END' 2>&1 | wc -l\nit's $(touch x)\nEND",
];

const notReadOnly = [
  "find . -delete",
  "find . -exec touch {} +",
  "find . >/dev/null -delete",
  "ls && find . 2>&- -delete",
  "find . $FLAG",
  "find . -exec {} \\;",
  "find . -exec sort {} +",
  "find . -exec git log + --output=x \\;",
  `awk '{print > "f"}' file`,
  `awk 'BEGIN {system("touch x")}'`,
  "awk -i inplace 1 file",
  "git config user.name x",
  "cat <<'END' 2>&1 | wc -l\nEND\ntouch x\nEND",
  "cat <<END 2>&1 | wc -l\n$(touch x)\nEND",
  "echo a # <<'END'\ntouch x\nEND\ncat <<'B' 2>&1 | wc\nB",
  "find . -{delete,print}",
  "find . -del\\\nete",
  "sed -i s/a/b/ file",
  "sed -n 'w out' file",
  "sed 's/a/b/e' file",
  "git -c core.pager=x log",
  "git diff --output=x",
  "git branch new",
  "git stash",
  "rg --pre ./x foo",
  "sort -o out in",
  "sort -uo out in",
  "sort --out=x in",
  "sort *",
  "uniq in out",
  "PAGER=x git log",
  "env A=1 ls",
  "PATH=.; ls",
  "for PATH in .; do ls; done",
  "./ls",
  "$X",
  "ls() { touch x; }; ls",
  "echo a > f",
  "echo a >& f",
  "[ a > f ]",
  "{ ls; } >> f",
  "cat < /dev/tcp/localhost/1",
  "echo $(touch x)",
  "echo `touch x`",
  "echo ${a:-`touch x`}",
  "echo $((x))",
  "cat <(touch x)",
  "cat <<END\n`touch x`\nEND",
  "cat <<END\n  $(touch x)\nEND",
  "cat <<END > f\nx\nEND",
  "printf -v PATH .",
  "timeout 5 touch x",
  "time -o f ls",
  "xargs sort",
  "ls 'unclosed",
  `${"$(".repeat(500)}ls${")".repeat(500)}`,
];

describe("isPlainlyReadOnly", () => {
  for (const script of readOnly) {
    it(`accepts ${JSON.stringify(script)}`, async () => {
      expect(await isPlainlyReadOnly(script)).to.equal(true);
    });
  }
  for (const script of notReadOnly) {
    it(`rejects ${JSON.stringify(script.slice(0, 40))}`, async () => {
      expect(await isPlainlyReadOnly(script)).to.equal(false);
    });
  }
});
