// `orca app` and `orca web` as they meet a browser and a desktop.
import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "chai";
import { afterTest } from "./support/cleanup.ts";
import { installWithPlainPage, openPage, partsOf } from "./support/page.ts";
import { kill, needsLinux, needsProgram, processesWithHome } from "./support/processes.ts";
import { until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

/** A program that notes its arguments, and the function that waits for them. */
function noting(w, name) {
  const path = join(w.root, "bin", name);
  w.write(path, `#!/bin/sh\nprintf '%s\\n' "$@" > "$0.part"; mv "$0.part" "$0.args"\n`);
  chmodSync(path, 0o755);
  const args = () =>
    until(() => w.has(`${path}.args`) && w.read(`${path}.args`).trimEnd().split("\n"), name);
  return { path, args };
}

function linkIn(w, fileUrl) {
  const path = fileURLToPath(fileUrl);
  expect(statSync(path).mode & 0o777).to.equal(0o600);
  return partsOf(/url=([^"]+)/.exec(w.read(path))[1].replaceAll("&amp;", "&"));
}

describe("opening the app", () => {
  before(function () {
    needsLinux(this);
  });

  it("gives the default browser a private file, and prints a link that still works", async () => {
    const w = await createWorld();
    const browser = noting(w, "browser");
    const printed = partsOf(await w.ok(["web"], { env: { BROWSER: browser.path } }));
    const [file, ...rest] = await browser.args();
    expect(rest).to.deep.equal([]);
    for (const link of [linkIn(w, file), printed]) await openPage(link);
  });

  it("uses a window of the installed Chrome, with a profile of its own", async () => {
    const w = await createWorld({ files: { "sub/file": "" } });
    const chrome = noting(w, "google-chrome");
    const env = { DISPLAY: ":nowhere", PATH: `${w.root}/bin:${w.env.PATH}` };
    expect(await w.ok(["app", "sub"], { env })).to.equal("");
    const args = await chrome.args();
    expect(args).to.include(`--user-data-dir=${w.orcaHome}/app/window`);
    const link = linkIn(w, args[0].replace("--app=", ""));
    expect(link.cwd).to.equal(w.path("sub"));
    expect(args.join()).to.not.include(link.ticket);
    expect((await w.run(["app", "missing"], { env })).err).to.include("does not exist");
  });

  it("falls back on the default browser, and with no display on the link", async () => {
    const w = await createWorld();
    const browser = noting(w, "browser");
    w.configure(`[browser]\npath = "no-such-browser"`);
    w.write(`${w.home}/snap/firefox/common/.keep`, "");
    await w.ok(["app"], { env: { BROWSER: browser.path } });
    const [file] = await browser.args();
    expect(file).to.include("/snap/firefox/common/orca-");
    await openPage(linkIn(w, file));

    const { out, err } = await w.run(["app"]);
    expect(err).to.include("no display");
    await openPage(partsOf(out));
  });

  it("signs a real Chromium in, with the ticket in no process's arguments", async function () {
    needsProgram(this, "chromium");
    const args = [
      "--headless",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      "--password-store=basic",
      "--remote-debugging-port=0",
    ];
    const w = await createWorld({
      config: `[browser]\npath = "chromium"\nargs = ${JSON.stringify(args)}`,
    });
    const { command } = installWithPlainPage(w);
    await w.ok(["app"], { command, env: { BROWSER: "true" } });
    // It leads a process group, and overwrites the environment by which others are found.
    const lock = `${w.orcaHome}/app/window/SingletonLock`;
    const owner = await until(
      () => lstatSync(lock, { throwIfNoEntry: false }) && readlinkSync(lock),
      "the window",
    );
    const pid = Number(owner.split("-").at(-1));
    afterTest(() => kill(-pid));

    const listed = async () => (await w.json(["sessions", "list"], { command }))[0];
    expect(await until(listed, "the page's session", 50_000)).to.include({
      title: "From the page",
    });
    const commands = [
      w.read(`/proc/${pid}/cmdline`),
      ...processesWithHome(w.home).map((each) => each.command),
    ];
    expect(commands[0]).to.include("--app=file://");
    expect(commands.join()).to.not.include("ticket");
  });

  it("adds a launcher that holds no key, and runs from an awkward folder", async () => {
    const w = await createWorld();
    const { command, web } = installWithPlainPage(w);
    w.write(join(web, "icon-512.png"), "picture");
    const ORCA_HOME = join(w.home, 'my "100%" $home');
    const { code, err } = await w.run(["app", "--install"], { command, env: { ORCA_HOME } });
    const path = join(w.home, ".local/share/applications/orca-app.desktop");
    expect([code, err.includes(path)], err).to.deep.equal([0, true]);
    const entry = w.read(path);
    expect(entry).to.not.include(w.env.DEEPSEEK_API_KEY);
    expect(w.read(/^Icon=(.*)/m.exec(entry)[1])).to.equal("picture");

    // Once a desktop has undone its own escapes, the line is quoted as for a shell.
    const line = /^Exec=(.*)/m.exec(entry)[1].replaceAll("\\\\", "\\").replaceAll("%%", "%");
    const out = execFileSync("/bin/sh", ["-c", line], { env: { HOME: w.home }, stdio: "pipe" });
    expect(partsOf(String(out)).cwd).to.equal(w.home);
    expect(w.has(join(ORCA_HOME, "app/port"))).to.equal(true);
  });
});
