import { execFileSync } from "node:child_process";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "chai";
import fc from "fast-check";
import { Secrets } from "../../../policy/secrets.ts";
import { Blobs } from "./blobs.ts";
import { GitPatch } from "./git-patch.ts";
import { isSame } from "./versions.ts";
import { runsOf } from "../../../../../tests/support/property-runs.ts";

const [FILE, PROGRAM, LINK] = [0o100644, 0o100755, 0o120777];
const PATHS = [
  "a",
  "a/b",
  "a/b/c",
  "x y",
  "x y/ z ",
  'q"\\',
  "é 上",
  "t\tn\nl",
  "\u001b\u0085",
  "-b/ b",
];
const LINES = ["a\n", "b\n", "\n", "a\r\n", "\r", " \t\n", "\xff\xe9\n", "-- x\n", "\\ y\n", "end"];

const text = fc
  .array(fc.constantFrom(...LINES), { maxLength: 30, size: "max" })
  .map((lines) => lines.join(""));
const inBytes = (start) => (rest) => Buffer.from(start + rest, "latin1");
const content = fc.oneof(
  { arbitrary: text.map(inBytes("")), weight: 5 },
  fc.constant(Buffer.alloc(0)),
  text.map(inBytes("\xef\xbb\xbf")),
  text.map((each) => Buffer.from(`\uFEFF${each}`, "utf16le")),
  fc.uint8Array({ maxLength: 200, size: "max" }).map((bytes) => Buffer.from([0, ...bytes])),
);
const entry = fc.oneof(
  { arbitrary: fc.record({ mode: fc.constantFrom(FILE, PROGRAM), bytes: content }), weight: 4 },
  fc.record({
    mode: fc.constant(LINK),
    bytes: fc.constantFrom("end", "no where").map(inBytes("")),
  }),
);
/** Nothing lies below a file. */
const tree = fc
  .dictionary(fc.constantFrom(...PATHS), entry, { maxKeys: PATHS.length, size: "max" })
  .map((all) =>
    Object.fromEntries(
      Object.entries(all).filter(
        ([path]) => !Object.keys(all).some((each) => path.startsWith(`${each}/`)),
      ),
    ),
  );

function plant(root, entries) {
  for (const [name, { mode, bytes }] of Object.entries(entries)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    if (mode === LINK) symlinkSync(bytes, path);
    else writeFileSync(path, bytes);
    if (mode !== LINK) chmodSync(path, mode);
  }
}

function treeAt(root, folder = "") {
  const entries = readdirSync(join(root, folder)).flatMap((each) => {
    const [name, path] = [join(folder, each), join(root, folder, each)];
    const stats = lstatSync(path);
    if (stats.isDirectory()) return Object.entries(treeAt(root, name));
    if (stats.isSymbolicLink())
      return [[name, { mode: LINK, bytes: readlinkSync(path, "buffer") }]];
    return [[name, { mode: stats.mode & 0o100 ? PROGRAM : FILE, bytes: readFileSync(path) }]];
  });
  return Object.fromEntries(entries);
}

async function patchBetween(old, now, root) {
  const blobs = new Blobs(root, "unsaved");
  const patch = new GitPatch(root, blobs, new Secrets([]));
  const parts = [];
  for (const path of Object.keys({ ...old, ...now }).sort()) {
    const [before, after] = [old[path], now[path]].map(
      (side) => side && blobs.add(side.mode, side.bytes),
    );
    if (isSame(before, after)) continue;
    for await (const part of patch.partsOf({ path, before, after })) parts.push(part);
  }
  return Buffer.concat(parts);
}

describe("a patch for git", () => {
  it("turns any tree into any other, and back", async () => {
    const property = fc.asyncProperty(tree, tree, async (old, now) => {
      const root = mkdtempSync(join(tmpdir(), "orca-patch"));
      try {
        const input = await patchBetween(old, now, root);
        const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
        const apply = (...flags) =>
          input.length > 0 &&
          execFileSync("git", ["apply", "--whitespace=nowarn", ...flags], {
            cwd: root,
            env,
            input,
            stdio: "pipe",
          });
        plant(root, old);
        apply();
        expect(treeAt(root)).to.deep.equal(now);
        apply("--reverse");
        expect(treeAt(root)).to.deep.equal(old);
      } finally {
        rmSync(root, { recursive: true });
      }
    });
    await fc.assert(property, { seed: 16, numRuns: runsOf(40) });
  });
});
