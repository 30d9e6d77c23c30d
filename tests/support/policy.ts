// A home and a workspace in which calls are only judged. Nothing is run.
import { randomUUID } from "node:crypto";
import { mkdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "chai";
import { decide } from "../../daemon/src/policy/decide.ts";
import { placesOf } from "../../daemon/src/policy/places.ts";
import { parseScript } from "../../daemon/src/policy/shell/script.ts";

/** Call it inside a `describe`. */
export function policyBench() {
  const root = join(realpathSync(tmpdir()), `orca-policy-${randomUUID()}`);
  const [home, workspace] = [join(root, "home"), join(root, "repo")];
  const setupOf = (rules = [], folder = workspace) => ({
    workspace: folder,
    env: { HOME: home },
    config: { home: join(home, ".orca"), permissions: { rules } },
  });
  const places = { ...placesOf(setupOf()), temp: [join(root, "temp")] };
  before(() => {
    for (const folder of [join(home, ".ssh"), workspace, join(root, "outside")])
      mkdirSync(folder, { recursive: true });
    symlinkSync(join(root, "outside"), join(workspace, "link"));
    writeFileSync(join(workspace, "notes.txt"), "");
  });
  after(() => rmSync(root, { recursive: true }));

  const rule =
    (decision) =>
    (pattern, tool = "bash") => ({ tool, pattern, decision });
  const [allow, prompt, deny] = ["allow", "prompt", "deny"].map(rule);
  const nothingGranted = { call: false, kinds: new Set() };
  const judge = (tool, intent, more = {}) =>
    decide({
      tool,
      intent: { target: "", ...intent },
      mode: "auto-edit",
      rules: [],
      places,
      sawSecrets: false,
      granted: nothingGranted,
      ...more,
    });
  const inEachMode = (tool, intent, more) =>
    ["plan", "suggest", "auto-edit", "full-auto"]
      .map((mode) => judge(tool, intent, { mode, ...more }).verdict)
      .join(" ");
  const file = (action, path) => ({ action, paths: [join(workspace, path)] });

  async function shell(script, { escalate, ...more } = {}) {
    const intent = {
      action: "shell",
      target: script,
      command: { script, cwd: (more.places ?? places).workspace, escalate },
    };
    return judge("bash", intent, {
      script: await parseScript(script),
      confinement: { level: "full" },
      ...more,
    });
  }
  async function expectAll(verdict, scripts, more?) {
    for (const script of scripts)
      expect((await shell(script, more)).verdict, script).to.equal(verdict);
  }

  return {
    root,
    home,
    workspace,
    places,
    setupOf,
    allow,
    prompt,
    deny,
    judge,
    inEachMode,
    file,
    shell,
    expectAll,
  };
}
