// Many agents in the app, in a real Chromium.
import { join } from "node:path";
import { expect } from "chai";
import { useBrowser } from "./support/app.ts";
import { bash, call, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

const review = `export const meta = { name: "review", description: "Review a folder" };
export const args = { folder: { type: "string", required: true } };
await phase("read", () => agent("child read " + args.folder, { description: "Read it" }));
const ranked = await phase("rank", () => agent("child rank", { description: "Rank findings" }));
export default ranked.result;
`;
/** Asks the terminal questions, shows a link and sets the clipboard. Then it keeps what is typed. */
const asker = String.raw`stty -icanon -echo
printf '\033[6n\033[c\033]11;?\007\033]8;;/linked\007a link\033]8;;\007\033]52;c;aGk=\007\033[?1004l\n'
echo asked
exec cat > typed
`;

const fill = (app, name, text) => app.dialog.getByRole("textbox", { name, exact: true }).fill(text);
const press = (app, name) => app.button(name, app.dialog).click();
const link = (app, name, within = app.page) => within.getByRole("link", { name }).first().click();

async function choose(app, name, item) {
  await app.button(`Actions for ${name}`, app.page.getByRole("main")).click();
  await app.page.getByRole("menuitem", { name: item }).click();
}

describe("many agents in the app", function () {
  this.timeout(240_000);
  const inApp = useBrowser();

  it("steers subagents, a workflow, a goal and terminals", async () => {
    const [read, printed] = [gate(), "until [ -e go ]; do sleep 0.1; done; echo later"];
    let isHeld = true;
    const parent = inOrder(
      call("subagent", { description: "Audit the cart", prompt: "child audit" }),
      bash(`echo first; ${printed}; sleep 600`, { wait_for: "first" }),
      say("Under way."),
    );
    const world = await createWorld({
      files: { "ask.sh": asker },
      config: 'mode = "full-auto"',
      script(request) {
        const { said, results } = request;
        const task = said.find((text) => text.startsWith("child "));
        if (!task) return said.join().includes("Ship the cart") ? gate() : parent(request);
        if (task.startsWith("child read")) return read.then(() => say("Read."));
        if (task.startsWith("child rank")) return say("One bug ranks first.");
        if (results.length === 0) return call("read_file", { path: "README.md" });
        return isHeld ? gate() : say(`Heard: ${said.at(-1)}`);
      },
    });
    world.write(join(world.orcaHome, "workflows/review.js"), review);
    await inApp(world, async (app) => {
      const { page } = app;
      const panel = page.getByRole("tabpanel");
      await app.send("Split it");
      await app.sees("Audit the cart · Read README.md", app.conversation);
      await link(app, /1 agent at work/);
      await link(app, /Audit the cart/, panel);
      await app.sees("child audit", panel);
      await app.button("Stop", panel).click();
      await app.sees("Under way.");
      isHeld = false;
      await app.button("Resume", panel).click();
      await app.sees("Heard: Carry on", panel);
      await app.sees("completed", panel);
      await panel.getByRole("textbox").fill("And the docs?");
      await page.keyboard.press("Enter");
      await app.sees("Heard: And the docs?", panel);
      await app.check("agent");
      await app.button("All agents").click();
      await app.button("Retry", panel).click();
      await panel
        .getByRole("link", { name: /Audit the cart/ })
        .nth(1)
        .waitFor();

      await app.button("Run a workflow").click();
      await fill(app, "Arguments", "{folder: src}");
      await press(app, "Run");
      await app.dialog.getByRole("alert").waitFor();
      await fill(app, "Arguments", '{"folder": "src"}');
      await press(app, "Run");
      const run = panel.getByRole("group");
      await app.sees("Read it", run);
      await app.button("Pause", run).click();
      await app.sees("paused", run);
      read.open();
      await app.sees("1 of 1 done", run);
      await app.check("tree");
      await app.button("Resume", run).click();
      await app.sees("One bug ranks first.", run);

      await link(app, /echo first/);
      await app.sees(/^first$/, panel);
      world.write("go", "");
      await app.sees(/^first\s+later$/, panel);
      await app.button("Stop", panel).click();
      await press(app, "Stop");
      await app.sees("cancelled", panel);

      await app.run("New shell");
      const input = page.getByRole("textbox", { name: /Terminal input/ });
      const rows = page.locator(".xterm-rows");
      await until(() => input.evaluate((field) => field.matches(":focus")), "the focus");
      const enter = async (line) => {
        await page.keyboard.insertText(line);
        await page.keyboard.press("Enter");
      };
      await enter(
        "PS1='$ '; stty size > size; echo é$((1+1)); until [ -e on ]; do sleep 0.1; done; echo é$((1+2))",
      );
      await app.sees("é2", rows);
      const [height, width] = world.read("size").split(" ").map(Number);
      expect([height, width < 120]).to.deep.equal([await rows.locator("> div").count(), true]);
      await world.killDaemon();
      world.write("on", "");
      await app.sees("é3", rows);
      expect((await rows.innerText()).match(/é\d/g)).to.deep.equal(["é2", "é3"]);
      await app.check("terminal");
      await input.focus();
      await enter("sh ask.sh");
      await app.sees("asked", rows);
      // A link would be underlined.
      expect(await rows.locator("[class*=underline]").count()).to.equal(0);
      await page.reload();
      await app.sees("é2", rows);
      await until(() => input.evaluate((field) => field.matches(":focus")), "the focus");
      await page.keyboard.type("x");
      await until(() => world.read("typed").includes("x"), "the key");
      // These are the task host's answers. The page adds none, live or in the replay.
      expect(world.read("typed").replaceAll("\x1b", "^")).to.match(/^\^\[\d+;1R\^\[\?1;2cx$/);
      await page.keyboard.press("Control+]");
      expect(await input.evaluate((field) => field.matches(":focus"))).to.equal(false);
      await app.button("Close terminal").click();
      await press(app, "Close terminal");
      await app.sees("Commands", panel);
      const client = await world.client();
      expect((await client.request("terminal/list", {})).terminals).to.deep.equal([]);

      await app.send('!read -r name; echo "$name" > name');
      await link(app, /read -r name/);
      await until(() => input.evaluate((field) => field.matches(":focus")), "the focus");
      await enter("orca");
      await app.sees("It has ended");
      expect(world.read("name")).to.equal("orca\n");
      await app.button("Close the panel").click();

      await app.run("Set a goal");
      await fill(app, "Objective", "Ship the cart");
      await fill(app, "Token budget", "lots");
      await press(app, "Start");
      await app.sees("Give a number of tokens");
      await fill(app, "Token budget", "500k");
      await press(app, "Start");
      const goal = page.getByRole("region", { name: "Goal" });
      await app.sees("of 500k tokens", goal);
      await app.button("Pause", goal).click();
      await app.sees("Goal paused");
      await app.button("Edit", goal).click();
      await fill(app, "Objective", "Ship the cart by Friday");
      await press(app, "Save");
      await app.button("Resume", goal).click();
      await until(async () => (await goal.innerText()).match(/by Friday[^]*active/), "the goal");
      await app.check("goal");
      await app.button("Clear", goal).click();
      await press(app, "Clear");
      await app.sees("Goal cleared");
    });
  });

  it("compares, merges and removes worktrees, and keeps automations", async () => {
    let attempts = 0;
    const world = await createWorld({
      files: { ".gitignore": "*.db\n", "price.ts": "export const price = 1;\n" },
      script({ said, results }) {
        if (!said.includes("Raise the price") || results.length > 0) return say("Done.");
        const number = ++attempts;
        return bash(
          `echo 'export const price = ${number}0;' > price.ts; echo why > note${number}.md`,
        );
      },
    });
    world.configure('mode = "full-auto"');
    await inApp(world, async (app) => {
      const { page } = app;
      await app.prompt.waitFor();
      await link(app, "Worktrees");
      await app.sees("No worktrees yet");
      await app.button("New worktree").click();
      await fill(app, "Branch", "my price");
      await fill(app, "Prompt", "Raise the price");
      await app.dialog.getByLabel("Attempts").selectOption("2");
      await press(app, "Create");
      await app.sees("is not a valid branch name");
      await app.check("worktree-new");
      await fill(app, "Branch", "price");
      await press(app, "Create");
      const [first, second] = [1, 2].map((n) => page.getByRole("region", { name: `price-${n}` }));
      for (const card of [first, second])
        for (const text of ["idle", "2 files"]) await app.sees(text, card);
      await app.sees("export const price = 20;");
      await app.check("compare");

      await link(app, "Worktrees");
      await link(app, /^price-1/, page.getByRole("main"));
      await page.getByRole("radio", { name: /Side by side/ }).click();
      await page.locator(".diff-pair").first().waitFor();
      expect(await second.count()).to.equal(0);
      await app.check("worktree");
      await link(app, "Worktrees");
      for (const box of [/price-1/, /price-2/])
        await page.getByRole("checkbox", { name: box }).check();
      await app.button("Compare").click();

      await app.button("Merge", first).click();
      await press(app, "Merge");
      await app.sees("Merged 1 commit into main.");
      expect(world.read("price.ts")).to.match(/= [12]0;/);
      await app.button("Merge", second).click();
      await press(app, "Merge");
      await app.sees("<<<<<<< main", app.dialog);
      await app.check("conflict");
      expect(world.git("status", "--porcelain")).to.equal("");
      await press(app, "Resolve with an agent");
      await app.sees("This branch conflicts with main in price.ts", app.conversation);
      await app.sees("Done.", app.conversation);

      const { path } = await world.json(["worktree", "show", "price-2"]);
      world.write(join(path, "local.db"), "rows");
      await link(app, "Worktrees");
      await choose(app, "price-2", "Remove");
      await app.sees(/kept on its branch[^]*unmerged work \(1 commit\)/);
      await app.sees(/deleted for good[^]*local\.db/);
      await app.check("remove");
      await press(app, "Remove and delete these");
      await app.sees("The branch price-2 stays.");
      expect(world.has(path)).to.equal(false);
      await page.getByRole("checkbox", { name: /price-2/ }).waitFor({ state: "detached" });

      await link(app, "Automations");
      await app.button("New automation").click();
      await fill(app, "Prompt", "List outdated dependencies");
      await fill(app, "Name", "deps");
      await fill(app, "Folder", world.cwd);
      await app.dialog.getByLabel("Repeat").selectOption("custom");
      await fill(app, "Cron schedule", "often");
      await press(app, "Create");
      await app.sees("is no schedule");
      await app.dialog.getByLabel("Repeat").selectOption("weekly");
      await app.dialog.getByLabel("At", { exact: true }).fill("07:30");
      await app.check("automation-new");
      await press(app, "Create");
      await app.sees("Every Monday at 07:30");
      await app.sees("No key for deepseek is saved");
      await choose(app, "deps", "Pause");
      await app.sees("paused");
      await choose(app, "deps", "Edit");
      await app.dialog.getByLabel("Repeat").selectOption("daily");
      await press(app, "Save");
      await app.sees("Every day at 07:30");
      const [saved] = await world.json(["automation", "list"]);
      expect(saved)
        .to.include({ cron: "30 7 * * *", paused: true })
        .and.not.have.property("nextRunAt");
      await world.ok(["automation", "resume", "deps"]);
      await app.sees("Next run");
      await world.ok(["automation", "run", "deps"]);
      await app.sees("failed", page.getByRole("list", { name: "Last run" }));
      await app.button("Run now").click();
      await app.sees("1 earlier run");
      await app.check("automations");
      await page.getByRole("list", { name: "Last run" }).getByRole("link").click();
      await app.sees("List outdated dependencies", app.conversation);
      await page.goBack();
      await choose(app, "deps", "Delete");
      await press(app, "Delete");
      await app.sees("No automations yet");

      await link(app, "Terminals");
      await app.sees("No terminals or commands");
      await world.ok([
        "terminal",
        "create",
        "--title",
        "Server",
        "--command",
        "echo up-$((6*7)); cat",
      ]);
      await app.sees("Server", page.getByRole("main"));
      await app.check("terminals");
      await link(app, /^Server/);
      await app.sees("up-42", page.locator(".xterm-rows"));
      await app.button("Close terminal").click();
      await press(app, "Close terminal");
      await app.sees("No terminals or commands");
      expect(await world.json(["terminal", "list"])).to.deep.equal([]);
    });
  });
});
