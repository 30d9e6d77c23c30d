// What the project snapshot, skills, custom tools and a hook add to a new session's first turn.
import { join } from "node:path";
import { createWorld } from "../support/world.ts";
import { benchmark, lightClient, medianTime, report, scaled } from "./support.ts";

async function firstTurnTime({ ownFiles = {}, config = "", git = false }) {
  const w = await createWorld({ git, config: `auto_memory = false\n${config}` });
  for (const [name, content] of Object.entries(ownFiles)) w.write(join(w.orcaHome, name), content);
  const client = await lightClient(w);
  const run = async () => client.turn(await client.open(), "hi");
  await run();
  return medianTime(scaled(50), run);
}

const twenty = (entryOf) => Object.fromEntries(Array.from({ length: 20 }, (_, n) => entryOf(n)));
const tool = (n) =>
  `name = "t${n}"\ndescription = "d"\naction_kind = "read"\ncommand = "true"\n[schema.a${n}]\ntype = "string"`;

const setUps = {
  "a git repository": { git: true },
  "20 skills": { ownFiles: twenty((n) => [`skills/s${n}.md`, "---\ndescription: d\n---\nbody"]) },
  "20 custom tools": { ownFiles: twenty((n) => [`tools/t${n}.toml`, tool(n)]) },
  "one hook": { config: '[[hooks]]\nevent = "pre_model_call"\ncommand = "true"' },
};

await benchmark("A new session's first turn, on a running daemon", async () => {
  const plain = await firstTurnTime({});
  report("outside git, with no extension", plain, "ms");
  for (const [name, setUp] of Object.entries(setUps))
    report(`added by ${name}`, (await firstTurnTime(setUp)) - plain, "ms");
});
