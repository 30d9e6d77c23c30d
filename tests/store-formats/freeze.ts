// `npm run store:freeze`: uses each feature that stores something, and saves the home as VERSION.jsonl.
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openDatabase } from "../../daemon/src/store/store.ts";
import { byRole, child, delegate } from "../support/agents.ts";
import { runCleanups } from "../support/cleanup.ts";
import { bash, call, say, until } from "../support/script.ts";
import { KEY, createWorld } from "../support/world.ts";
import { frozenHome, withoutPlaces } from "./thaw.ts";

const script = byRole({
  root: [
    call("update_plan", { plan: [{ step: "Mend the kettle", status: "in_progress" }] }),
    call("edit", { path: "README.md", old_text: "sample", new_text: "edited" }),
    bash("echo boiled | tee made.txt"),
    delegate(child("helper")),
    say("The kettle is mended."),
  ],
  helper: [call("read_file", { path: "made.txt" }), say("The water has boiled.")],
});

async function useFeatures(w) {
  await w.ok(["login"], { stdin: KEY });
  await w.ok(["memory", "add", "--user", "Tea is taken without milk"]);
  await w.ok(["memory", "add", "The kettle holds two litres"]);
  await w.ok(["automation", "add", "--name", "yearly", "--cron", "0 0 1 1 *", "ROLE-descale"]);
  await w.ok(["automation", "run", "yearly"]);
  await until(async () => (await w.json(["inbox"])).length > 0, "the automation's result");
  w.write("../flow.js", 'export default await agent("ROLE-step");');
  await w.ok(["workflow", "run", w.path("../flow.js")]);
  const { end } = await w.exec(["--yolo", "ROLE-root"]);
  await w.ok(["sessions", "rename", end.session_id, "Kettle"]);
  await w.ok(["search", "kettle"]);
  await w.ok(["daemon", "stop"]);
}

function filesOf({ orcaHome }) {
  return readdirSync(orcaHome, { recursive: true })
    .filter((file) => /^(output|images|snapshots)\//.test(file))
    .filter((file) => statSync(join(orcaHome, file)).isFile())
    .map((file) => ({ file, base64: readFileSync(join(orcaHome, file), "base64") }));
}

// The home's path stays in the frozen messages, so it must say nothing of whoever froze it.
process.env.HOME = mkdtempSync("/tmp/frozen-");
try {
  const w = await createWorld({ script, config: "auto_memory = false" });
  w.env.PATH = `${dirname(process.execPath)}:/bin`;
  await useFeatures(w);
  const database = openDatabase(join(w.orcaHome, "store/orca.mdb"), true);
  const rows = [...database.getRange()].map(({ key, value }) => ({ key, value }));
  const lines = [...rows, ...filesOf(w)].map((line) => `${JSON.stringify(line)}\n`);
  const path = frozenHome(database.get(["meta", "format"]));
  // A frozen version is never written again: it stands for what users have on their disks.
  writeFileSync(path, withoutPlaces(w, lines.join("")), { flag: "wx" });
} finally {
  await runCleanups();
  rmSync(process.env.HOME, { recursive: true });
}
