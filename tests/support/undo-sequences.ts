// Random sessions for the property test of undo: where they start, and what the agent and the user do.
import fc from "fast-check";

const HISTORY = String.raw`
  mkdir -p src/deep docs; printf '*.log\nout/\n*.db\n' > .gitignore
  for f in a.txt b.txt src/c.txt src/deep/d.txt docs/e.txt 'odd é.txt'; do
    printf "top$EOL%s$EOL" "$f" > "$f"; printf "line %s$EOL" {1..40} >> "$f"
  done
  echo true > run.sh; chmod 755 run.sh; ln -s a.txt link
  git add -A; git commit -qm first; git tag -am first v1
  git switch -qc apart; echo apart > src/apart.txt; git add -A; git commit -qm apart
  git switch -qc clash main; sed -i.log s/top/clash/ a.txt; git commit -qam clash
  git switch -q main; sed -i.log s/top/top2/ a.txt; git commit -qam second
  git switch -qc ahead; git rm -q docs/e.txt; git commit -qm ahead; git switch -q main
  echo stashed >> b.txt; git stash -q
  mkdir -p out/deep empty; echo kept > out/deep/only-copy; chmod 600 a.txt.log`;
/** Enough for the mirror to lean on an index of any version. Every tenth is past the size that it copies anyway. */
const MANY = String.raw`mkdir -p many/{0..9}
  for n in {1..1050}; do printf "%$((n % 10 ? 1 : 300))s$EOL" $n > many/$((n % 7))/file-$n.txt; done`;
const LARGE = "head -c 1100000 /dev/urandom >";

const SETTINGS = {
  plain: "git init -qb main",
  autocrlf: String.raw`git init -qb main; git config core.autocrlf true; EOL='\r\n'`,
  attributes: String.raw`git init -qb main; echo '*.txt eol=crlf' > .gitattributes; EOL='\r\n'`,
  version4: "git init -qb main; git config index.version 4",
  sha256: "git init -qb main --object-format=sha256",
};

/** Makes the folder that sequences with this start copy. */
export const templateScript = ({ kind, isLarge }) =>
  [
    String.raw`set -e; EOL='\n'`,
    SETTINGS[kind] ?? SETTINGS.plain,
    isLarge ? MANY : "",
    HISTORY,
    isLarge ? "git gc -q" : "",
    kind === "no git" ? "rm -rf .git" : "",
  ].join("\n");

const SET_UPS = [
  "echo unstaged >> b.txt; echo untracked > new.txt",
  "echo staged >> src/c.txt; git add src/c.txt; echo more >> src/c.txt",
  `${LARGE} data.db`,
  `${LARGE} data.bin; git add data.bin; git commit -qm data`,
  "git pack-refs --all",
  "git switch -q --detach",
  "echo later > later.txt; git add -N later.txt; git update-index --assume-unchanged run.sh",
  "git init -qb main lib; echo lib > lib/f; git -C lib add f; git -C lib commit -qm lib",
];

const FILES = ["a.txt", "b.txt", "src/c.txt", "src/deep/d.txt", "docs/e.txt", "odd é.txt"];
const OTHERS = ["new.txt", "made/in/f.txt", "x.log", "out/deep/only-copy", "many/3/file-10.txt"];
const PLACES = {
  FILE: [...FILES, ...OTHERS],
  DIR: ["src", "src/deep", "docs", "out", "empty", "made", "many/3", "lib"],
  BRANCH: ["main", "apart", "clash", "ahead", "topic", "topic/sub"],
  NEW: ["topic", "topic/sub", "apart", "apart/sub"],
};

/** A word in capitals stands for one of the places, and N for a number that is new each time. */
const SHELL = [
  "mkdir -p $(dirname FILE); echo N >> FILE",
  "sed -i.log 1s/^/N/ FILE",
  "printf N | dd of=FILE conv=notrunc",
  "rm FILE",
  "rm -rf DIR",
  "mv FILE FILE2",
  "mv DIR DIR2",
  "mv DIR moved-N",
  "cp -R DIR copy-N",
  "mv DIR swap && mv DIR2 DIR; mv swap DIR2",
  "chmod 755 FILE",
  "chmod 600 FILE",
  "chmod 700 DIR",
  "ln -sfn run.sh FILE",
  "rm link; echo N > link",
  "rm -rf DIR; ln -s docs DIR",
  "rm -rf FILE; mkdir -p FILE; echo N > FILE/inner",
  "rm -rf DIR; echo N > DIR",
  "mkdir -p out/N; echo N > out/N/built",
  `${LARGE} data.db`,
  "printf N | dd of=data.bin conv=notrunc",
  "rm -f data.*",
];
const GIT = [
  "git add -A",
  "echo N >> FILE; git add FILE",
  "git commit -qam N",
  "echo N >> FILE; git add -A; git commit -qm N",
  "echo N >> FILE; git commit -qa --amend -m N",
  "git branch NEW",
  "git branch -D BRANCH",
  "git branch -M BRANCH NEW",
  "git branch -D apart; git branch apart/sub",
  "git switch BRANCH",
  "git switch -f BRANCH",
  "git switch -c NEW",
  "git switch --orphan lone-N",
  "git switch --detach BRANCH",
  "git tag t-N",
  "git tag -fam N v1",
  "git tag -d v1",
  "echo N >> FILE; git stash push",
  "git stash push -u",
  "git stash pop",
  "git stash drop",
  "git stash clear",
  "git reset --soft HEAD~",
  "git reset --mixed BRANCH",
  "git reset --hard",
  "git reset --hard BRANCH",
  "git checkout .",
  "git merge --no-edit BRANCH",
  "git merge --no-edit --autostash apart",
  "git merge --no-edit --autostash clash",
  "git merge --abort || git rebase --abort || git cherry-pick --abort",
  "git add -A; GIT_EDITOR=true git rebase --continue",
  "git rebase --autostash BRANCH",
  "git cherry-pick BRANCH",
  "git revert --no-edit HEAD",
  "git rm -f FILE",
  "git rm -r --cached DIR",
  "git mv FILE renamed-N",
  "git mv DIR moved-N",
  "git pack-refs --all",
  "git gc -q --prune=now",
  "git reflog expire --expire=now --all; git gc -q --prune=now",
  "git clean -fd",
  "git clean -ffdx",
  "git init -qb main DIR",
  "git init -qb main lib && (cd lib; echo N >> f; git add -A; git commit -qm N)",
  "rm -rf lib/.git",
  "rm -rf .git",
  "rm -rf .git; git init -qb main; git add -A; git commit -qm N",
];

const weighted = (...pairs) =>
  fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const rarely = (oneIn, arbitrary) => weighted([oneIn - 1, fc.constant(undefined)], [1, arbitrary]);
const file = fc.constantFrom(...PLACES.FILE);

const commandFrom = (patterns) =>
  fc.tuple(fc.constantFrom(...patterns), fc.nat(), fc.nat()).map(([pattern, first, second]) =>
    pattern.replaceAll(/\b(FILE|DIR|BRANCH|NEW|N)(2?)\b/g, (_, word, isSecond) => {
      const names = PLACES[word];
      return names ? `'${names[(isSecond ? second : first) % names.length]}'` : first % 100_000;
    }),
  );
const command = weighted([2, commandFrom(SHELL)], [4, commandFrom(GIT)]);
const commands = fc.array(command, { minLength: 1, maxLength: 2 }).map((list) => list.join("; "));

const step = weighted(
  [5, fc.record({ command: commands })],
  [1, fc.record({ tool: fc.constantFrom("write_file", "edit"), path: file })],
);
const byUser = weighted(
  [3, fc.record({ edit: fc.constantFrom("append", "append", "delete", "chmod"), path: file })],
  [2, fc.constant({ command: "git status" })],
  [1, fc.constant({ command: "git gc -q --prune=now" })],
);
/** The turn's last command is cut between its halves. A reboot takes the command too. */
const cut = fc.record({
  by: weighted([10, fc.constant("interrupt")], [1, fc.constantFrom("kill", "reboot")]),
  first: commands,
  second: command,
});

const sequence = fc.record({
  start: fc.record({
    kind: fc.constantFrom("plain", "no git", ...Object.keys(SETTINGS)),
    isLarge: rarely(8, fc.constant(true)),
  }),
  setUp: fc.subarray(SET_UPS, { maxLength: 3 }),
  turns: fc.array(
    fc.record({
      steps: fc.array(step, { minLength: 1, maxLength: 3 }),
      cut: rarely(6, cut),
      user: fc.array(byUser, { maxLength: 2 }),
    }),
    { minLength: 1, maxLength: 3 },
  ),
  /** The daemon is killed this many milliseconds after the first undo's first write. */
  killUndoAfter: rarely(40, fc.nat(6)),
  collectsBeforeRedo: rarely(4, fc.constant(true)),
});

export const sequenceOf = (seed) => fc.sample(fc.noBias(sequence), { seed, numRuns: 1 })[0];
