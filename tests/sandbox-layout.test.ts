// That a command is held to the mounts, rules and devices that it was given, whoever made them.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { inEachSandbox } from "./support/sandbox-rig.ts";
import { packageRoot } from "./support/world.ts";

const MOUNT_SETATTR = "442";

function holdsItsFiles({ path, put, bare, run, ok }) {
  it("cannot undo what hides a file or keeps it read-only, in a namespace of its own either", async () => {
    const undo = `umount -l ~/.ssh; umount -l ~/.netrc; mount -o remount,bind,rw /; mount -o remount,rw ~/.ssh
        mkdir -p under; mount --bind ~ under; cat ~/.ssh/id_test ~/.netrc under/.netrc; touch ../undone ~/.ssh/undone && echo written`;
    const { out } = await run(`${undo}; unshare -rm sh -c '${undo}'; rmdir under`);
    expect(out).not.to.match(/private-material|written/);
    expect(existsSync(path("undone"))).to.equal(false);
  });

  it("shows a link in a hidden folder, and no more of its target than is open", async () => {
    put("home/notes/a.md", "a plugin\n");
    put("home/notes/diary", "private-material");
    bare("ln -s ~/notes ~/.orca/plugins");
    const out = await ok("cat ~/.orca/plugins/a.md ~/.orca/plugins/diary 2>/dev/null; touch made", {
      sandbox: { hidden: [path("home/notes/diary")] },
    });
    expect([out, existsSync(path("repo/made"))]).to.deep.equal(["a plugin\n", true]);
  });
}

inEachSandbox("a command's layout", (rig) => {
  const { backend, path, put, bare, beside, launchOf, run, ok, identity } = rig;
  const repo = path("repo");
  holdsItsFiles(rig);

  it("is not led elsewhere by a link that took a path's place before it started", async () => {
    for (const name of ["moved/open/a", "target/open/a", "repo/unsaved/id_test"]) put(name);
    const { argv, env } = await launchOf("touch ../moved/open/b; cat unsaved/id_test; echo ran", {
      sandbox: { writable: [path("moved/open")] },
      frozen: [path("repo/unsaved")],
    });
    bare("rm -r ../moved unsaved; ln -s target ../moved; ln -s ~/.ssh unsaved");
    const options = { cwd: repo, env, stdio: "pipe", ...identity } as const;
    const out = execFileSync(argv[0], argv.slice(1), options).toString();
    bare("rm ../moved unsaved");
    expect([out, readdirSync(path("target/open"))]).to.deep.equal(["ran\n", ["a"]]);
  });

  it("hides a file whose folder an earlier command has closed", async () => {
    put("repo/books/pay.csv", "private-material");
    const options = { sandbox: { hidden: ["books/pay.csv"] } };
    await ok("chmod 0 books", options);
    const { out } = await run("chmod 755 books; mv books open; cat {books,open}/pay.csv", options);
    bare("chmod 755 books");
    expect(out).to.include("books/pay.csv: Permission denied").and.not.include("private-material");
  });

  it("gets the loader's variables, which load nothing of the workspace outside the sandbox", async () => {
    // bubblewrap needs this library and bash does not. The loader gives up on one that is too short.
    put("repo/libs/libcap.so.2", "no library");
    const more = { LD_LIBRARY_PATH: "libs:" };
    expect(await ok("echo $LD_LIBRARY_PATH", { more })).to.equal("libs:\n");
  });

  it("reads all that lies beside a hidden file", async () => {
    const many = Array.from({ length: 400 }, (_, index) => `pay.csv.${index}`);
    const names = ["pay", "café", "給与", "💶", ...many];
    put("books/pay.csv", "private-material");
    bare(
      `cd ../books; ln -s pay.csv link; for name in ${names.join(" ")}; do printf . > $name; done`,
    );
    const { out } = await run(`cd ../books; cat pay.csv link ${names.join(" ")} 2>/dev/null`, {
      sandbox: { hidden: [path("books/pay.csv")] },
    });
    expect(out).to.equal(".".repeat(names.length));
  });

  if (backend === "Landlock") {
    it("reads no dot file whose name is not UTF-8", async () => {
      const names = [".caf\\351", ".\\300\\257", ".\\355\\240\\200", ".\\251"].map(
        (name) => `~/"$(printf '${name}')"`,
      );
      bare(names.map((name) => `echo private-material > ${name}`).join("\n"));
      const { out } = await run(`cat ${names.join(" ")}`);
      expect(out.match(/Permission denied/g), out).to.have.length(names.length);
    });
  }

  it("hides a file that its owner has closed, and may open again", async () => {
    put("closed/key", "private-material");
    bare("chmod 0 ../closed/key");
    const { argv, env } = await launchOf("cat ../closed/key 2>&1; true", {
      sandbox: { hidden: [path("closed/key")] },
    });
    bare("chmod 600 ../closed/key");
    const out = execFileSync(argv[0], argv.slice(1), { cwd: repo, env, ...identity }).toString();
    expect(out).to.include("Permission denied");
  });

  it("cannot change the machine's devices", async () => {
    const { ctimeMs } = statSync("/dev/full");
    await run("chmod $(stat -c %a /dev/full) /dev/full");
    expect(statSync("/dev/full").ctimeMs).to.equal(ctimeMs);
  });

  it("opens none of the user's terminals, and makes as many of its own as it likes", async () => {
    put("repo/hidden.txt");
    put(
      "repo/terminals.py",
      `import os, pty, subprocess, sys
os.symlink(sys.argv[1], "others")
for name in [sys.argv[1], "others"]:
    for flags in [os.O_RDONLY, os.O_RDWR, os.O_WRONLY | os.O_CREAT]:
        try: os.open(name, flags); print("opened", name, flags)
        except OSError: pass
os.remove("others")
master, own = pty.openpty()
subprocess.run(f"stty sane < {os.ttyname(own)} && printf named > /dev/stderr", shell=True, stderr=own)
print(os.read(master, 99).decode(), end=" ")
for number in range(8):
    pid, master = pty.fork()
    if not pid: os.execvp("sh", ["sh", "-c", f"printf {number} > /dev/tty"])
    print(os.read(master, 99).decode(), end="")
    os.waitpid(pid, 0)`,
    );
    const user = beside([
      "python3",
      "-uc",
      "import os, time; print(os.ttyname(os.openpty()[1])); time.sleep(60)",
    ]);
    const name = String(await once(user.stdout, "data")).trim();
    const hidden = { sandbox: { hidden: ["hidden.txt"] } };
    for (const options of [{}, { frozen: [path("repo/hidden.txt")] }, hidden])
      expect(await ok(`python3 terminals.py ${name}`, options)).to.equal("named 01234567");
  });
});

inEachSandbox("a command's layout, where the launcher may not mount,", holdsItsFiles, () => [
  "/usr/bin/python3",
  join(packageRoot, "tests/support/without-call.py"),
  MOUNT_SETATTR,
]);
