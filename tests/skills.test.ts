import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { savedForms } from "./support/saved-forms.ts";
import { call, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const skill = (description, body = "") => `---\ndescription: ${description}\n---\n${body}\n`;
const ownSkill = (w, name, content) => w.write(join(w.orcaHome, "skills", name), content);
const listed = async (w) => Object.fromEntries((await w.json(["skills"])).map((s) => [s.id, s]));

describe("skills", () => {
  it("put their descriptions in the prompt, and their bodies only in read_skill's result", async () => {
    const w = await createWorld({
      script: inOrder(call("read_skill", { id: "ship" }), call("read_skill", { id: "../x" })),
    });
    ownSkill(w, "ship/SKILL.md", skill("SHIP-HINT", "SHIP-BODY"));
    await w.ok(["exec", "go"]);
    expect(w.steps()[0].text).to.include("SHIP-HINT").and.not.include("SHIP-BODY");
    const [body, miss] = w.results();
    expect(body).to.include("SHIP-BODY").and.include(join(w.orcaHome, "skills/ship"));
    expect(miss).to.match(/no skill "\.\.\/x".*ship/);
  });

  it("come from four folders, where the project's wins over the user's, and that over a built-in one", async () => {
    const w = await createWorld({
      files: { ".orca/skills/a.md": skill("project"), ".agents/skills/b/SKILL.md": skill("d") },
    });
    ownSkill(w, "a.md", skill("user"));
    w.write(join(w.home, ".agents/skills/git.md"), skill("mine"));
    expect((await listed(w)).a.description).to.equal("user");
    await w.ok(["trust", "add"]);
    const { a, b, git, testing } = await listed(w);
    const origins = [a, b, git, testing].map(({ origin }) => origin);
    expect(origins).to.deep.equal(["project", "project", "user", "built-in"]);
  });

  it("can be turned off, one by one or all that are built in", async () => {
    const w = await createWorld({ config: '[skills]\ndisabled = ["git"]' });
    await w.ok(["exec", "go"]);
    w.configure("[skills]\nbuilt_in = false");
    await w.ok(["exec", "go"]);
    const [some, none] = w.steps().map(({ body }) => body.messages[0].content);
    expect(some).to.include("- testing:").and.not.include("- git:");
    expect(none).to.not.include("# Skills");
  });

  it("go along with a prompt that names them by $id, @id or a leading /id", async () => {
    const w = await createWorld();
    ownSkill(w, "ship.md", skill("d", "SHIP-BODY"));
    const prompts = ["now $ship.", "ask @ship", "/ship it", "a$ship, $shipping or /ship"];
    for (const prompt of prompts) await w.ok(["exec", prompt]);
    const attached = w.steps().map(({ text }) => text.includes("SHIP-BODY"));
    expect(attached).to.deep.equal([true, true, true, false]);
  });

  it("load however they were saved, and with the loose YAML that other agents accept", async () => {
    const w = await createWorld();
    const forms = savedForms(skill("Use when: café\nname:\u00A0s\nargument-hint: [a] [b]", "body"));
    for (const [index, [, bytes]] of forms.entries()) ownSkill(w, `s${index}.md`, bytes);
    const own = (await w.json(["skills"])).filter(({ origin }) => origin === "user");
    expect(own.map(({ description }) => description)).to.deep.equal(
      forms.map(() => "Use when: café"),
    );
  });

  it("take front matter that is not YAML as text, unless a bracket or quote stays open", async () => {
    const w = await createWorld();
    const heads = {
      wrapped: ["Use when: the user\n  says: hello", "Use when: the user says: hello"],
      below: ["\n  Use when: asked.\n  Also later", "Use when: asked. Also later"],
      quoted: ['"Ship" means: release', '"Ship" means: release'],
      hash: ["Fixes issue #12\n# a comment", "Fixes issue #12"],
      folded: [">-\n  two\n  lines\nmetadata:\n  a: 1", "two lines"],
      others: ["d\nname: A: b\nglobs: *.ts\nallowed-tools: [Read] [Grep]\nname: twice", "d"],
    };
    for (const [id, [head]] of Object.entries(heads)) ownSkill(w, `${id}/skill.md`, skill(head));
    ownSkill(w, "open.md", skill("d\nname: [open"));
    const found = await listed(w);
    for (const [id, [, description]] of Object.entries(heads))
      expect(found[id]?.description, id).to.equal(description);
    expect((await w.run(["skills"])).err).to.match(/open\.md.*not valid YAML at name/);
  });

  it("keep from the model one that only the user may start", async () => {
    const w = await createWorld({ script: inOrder(call("read_skill", { id: "2prod" })) });
    ownSkill(w, "2prod.md", skill("PROD-HINT\ndisable-model-invocation: true", "PROD-BODY"));
    ownSkill(w, "typed.md", "---\nDescription: PROD-HINT\ndisable_model_invocation: Yes\n---\n");
    await w.ok(["exec", "go"]);
    expect(await listed(w)).to.have.property("typed");
    expect(w.steps().at(-1).text).to.not.match(/PROD-(HINT|BODY)/);
    await w.ok(["exec", "$2prod"]);
    expect(w.steps().at(-1).text).to.include("PROD-BODY");
  });

  it("name a broken one with its cause, and the rest keep working", async () => {
    const w = await createWorld({
      files: {
        ".orca/skills/good.md": skill("GOOD-HINT"),
        ".orca/skills/bare.md": "no front matter",
        ".orca/skills/open.md": "---\ndescription: d\n",
        "../outside.md": skill("OUTSIDE-HINT"),
      },
    });
    symlinkSync("../../../outside.md", w.path(".orca/skills/link.md"));
    await w.ok(["trust", "add"]);
    const { code, err } = await w.run(["exec", "go"]);
    expect(code).to.equal(0);
    for (const cause of [/bare\.md.*description/, /open\.md.*closing/, /link\.md.*outside/])
      expect(err).to.match(cause);
    expect(w.steps()[0].text).to.include("GOOD-HINT").and.not.include("OUTSIDE-HINT");
  });

  it("give a long body in parts that lose nothing", async () => {
    const body = "漢😀字".repeat(5000);
    const parts = [1, 2, 3].map((part) => call("read_skill", { id: "long", part }));
    const w = await createWorld({ script: inOrder(...parts) });
    ownSkill(w, "long.md", skill("d", `xxx${body}`));
    await w.ok(["exec", "go"]);
    const joined = w.results().map((text) => text.replace(/\n\[Part.*$/, ""));
    expect(joined.join("")).to.equal(`xxx${body}`);
  });
});
