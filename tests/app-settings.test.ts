// The app's settings, in a real Chromium.
import { join } from "node:path";
import { expect } from "chai";
import { parse } from "smol-toml";
import { useBrowser } from "./support/app.ts";
import { serveGuarded } from "./support/mcp.ts";
import { inOrder, say, until } from "./support/script.ts";
import { startSite } from "./support/site.ts";
import { KEY, createWorld } from "./support/world.ts";

/** What a user does on the screen, and a way to wait for it to reach config.toml. */
function helpersOf(app, world) {
  const { page } = app;
  const config = () => parse(world.read(join(world.orcaHome, "config.toml")));
  const field = (name) => page.getByLabel(name, { exact: true }).filter({ visible: true }).last();
  return {
    config,
    field,
    saved: (test) => until(() => test(config()), `config.toml to have ${test}`),
    open: (name) => page.getByRole("link", { name, exact: true }).click(),
    flip: (name) => page.getByRole("switch", { name, exact: true }).click(),
    enter: async (name, text) => {
      await field(name).fill(text);
      await field(name).press("Enter");
    },
    choose: async (name, item) => {
      await app.button(`Actions for ${name}`).click();
      await page.getByRole("menuitem", { name: item }).click();
    },
    answer: (name) => app.button(name, app.dialog).click(),
  };
}

describe("the app's settings", function () {
  this.timeout(300_000);
  const inApp = useBrowser();

  it("set keys, a provider, models and permissions, and show usage", async () => {
    const strict = await startSite({ "/models": (_, response) => response.writeHead(401).end() });
    const world = await createWorld({
      config: `# Mine\nauto_memory = false\n[providers.strict]\napi = "chat"\nbase_url = "${strict.url}"\napi_key_env = "STRICT_KEY"`,
      files: { ".orca/config.toml": '[sandbox]\nhidden = ["payroll"]\n' },
      script: inOrder(say("One."), say("Two.")),
    });
    await inApp(world, async (app) => {
      const { page } = app;
      const { config, field, saved, open, flip, enter, choose, answer } = helpersOf(app, world);
      await app.send("Hello");
      await app.sees("One.");
      await app.send("/settings");
      await flip("Vim keys");
      await saved((file) => file.vim_mode === true);
      await app.check("general");
      await app.button("Reset Vim keys").click();
      await saved((file) => !("vim_mode" in file));

      await field("Search settings").fill("turn requests");
      await enter("Model requests in a turn", "many");
      await app.sees("budget.max_turns: must be integer");
      expect(await field("Model requests in a turn").inputValue()).to.equal("many");
      await enter("Model requests in a turn", "40");
      await saved((file) => file.budget?.max_turns === 40);
      await world.ok(["config", "set", "budget.max_turns", "50"]);
      await until(
        async () => (await field("Model requests in a turn").inputValue()) === "50",
        "50",
      );

      await open("Providers");
      await app.button("Add a provider").click();
      await field("Name").fill("acme");
      await field("Name of its key's variable").fill("ACME_API_KEY");
      await enter("Address", "127.0.0.1");
      await app.sees("must start with http://");
      await app.check("provider");
      await enter("Address", world.model.url);
      await app.button("Add key for strict").click();
      await enter("API key for strict", "sk-wrong");
      await app.sees("was refused", app.dialog);
      expect(await field("API key for strict").inputValue()).to.equal("sk-wrong");
      expect(world.has(join(world.orcaHome, "auth.json"))).to.equal(false);
      await app.check("refused-key");
      await answer("Cancel");
      await app.button("Add key for acme").click();
      await enter("API key for acme", KEY);
      await app.sees("Key saved");
      expect(world.read(join(world.orcaHome, "auth.json"))).to.include(KEY);
      expect(await page.content()).not.to.include(KEY);
      await app.check("providers");

      await open("Models");
      await app.button("Light: Not set").click();
      await page.getByRole("option", { name: "acme/deepseek-v4-pro" }).click();
      await saved((file) => file.roles?.light === "acme/deepseek-v4-pro");
      await app.button("Fallback: Not set").click();
      await page.getByRole("combobox", { name: "Fallback" }).fill("nowhere/zzz");
      await page.keyboard.press("Enter");
      await page.getByRole("alert").getByText("nowhere").waitFor();
      expect(config().roles).not.to.have.property("fallback");
      await app.check("models");
      await open("Providers");
      await app.button("Actions for acme", page.getByRole("region", { name: "Your own" })).click();
      await page.getByRole("menuitem", { name: "Remove" }).click();
      await answer("Remove");
      await app.sees("roles.light still names a model of acme");
      await app.button("Dismiss").last().click();

      await open("Permissions");
      await field("Mode of new sessions").selectOption("full-auto");
      await answer("Cancel");
      await app.button("Add a rule").click();
      await enter("Pattern", "git push *");
      await saved((file) => file.permissions?.rules[0].pattern === "git push *");
      await app.button("Trust repo").click();
      await app.dialog.getByRole("button", { name: "Trust this folder" }).click();
      await app.sees("This project adds payroll");
      await field("More paths to hide").fill("mine\n");
      await field("More paths to hide").blur();
      await saved((file) => file.sandbox?.hidden.join() === "mine");
      await app.check("permissions");
      await choose("bash: git push *", "Remove");
      await answer("Remove");
      await saved((file) => !file.permissions);
      expect(config()).not.to.have.property("mode");
      expect(world.read(join(world.orcaHome, "config.toml"))).to.include("# Mine");

      await open("Usage");
      await page.getByRole("row", { name: /main deepseek-flash 1 .*\$/ }).waitFor();
      await world.ok(["exec", "--model", "acme/unlisted", "Again"]);
      await page.getByRole("row", { name: /acme\/unlisted .*cost unknown/ }).waitFor();
      await app.check("usage");
    });
  });

  it("manage skills, servers, plugins and memory, with no project", async () => {
    const server = await serveGuarded();
    const world = await createWorld({
      files: { "kit/plugin.json": JSON.stringify({ name: "kit", description: "A kit" }) },
    });
    const others = { mcpServers: { gone: { command: world.path("missing") } } };
    world.write(join(world.home, ".claude.json"), JSON.stringify(others));
    await inApp(world, async (app) => {
      const { page } = app;
      const { field, saved, open, flip, enter, choose, answer } = helpersOf(app, world);
      await app.send("/skills");
      await app.button("Project: repo").click();
      await page.getByRole("option", { name: "No project" }).click();
      await flip("frontend");
      await saved((file) => file.skills?.disabled.includes("frontend"));
      await choose("git", "Make a copy");
      await field("Text").fill("Sign every commit.");
      await app.button("Save").click();
      await app.sees("front matter that has a description");
      await app.check("editor");
      await open("Memory");
      await enter("A fact to remember", "Answer in <b>British</b> English");
      await app.sees("All projects · written by you");
      await app.check("memory");
      await open("Skills");
      expect(await field("Text").inputValue()).to.equal("Sign every commit.");
      await field("Text").fill("---\ndescription: our commits\n---\nSign every commit.");
      await app.button("Save").click();
      await app.button("New skill").waitFor();
      expect(world.read(join(world.orcaHome, "skills/git/SKILL.md"))).to.include("Sign every");
      await app.check("skills");

      await open("MCP servers");
      await app.button("Import").click();
      await answer("Import");
      await app.button("Connect").click();
      await app.sees("failed");
      await page.getByRole("button", { name: "Add a server" }).click();
      await page.getByRole("menuitem", { name: "A remote server" }).click();
      await field("Name").fill("tracker");
      await enter("Address", server.url);
      const tracker = page.getByRole("listitem").filter({ hasText: "tracker" });
      await app.button("Connect", tracker).click();
      await app.button("Log in").click();
      await answer("Open the login page");
      await page.getByText("1 tool").click();
      await app.sees("mcp__tracker__peek");
      await app.check("servers");
      await flip("tracker");
      await saved((file) => file.mcp_servers[1].disabled);

      await open("Plugins");
      await app.button("Install").click();
      await enter("Folder or git URL", world.path("kit"));
      await flip("kit");
      await saved((file) => file.plugins?.disabled.includes("kit"));
      await app.check("plugins");
      await choose("kit", "Remove");
      await answer("Remove");
      await app.sees("No plugins yet");
      expect(world.has(join(world.orcaHome, "plugins/kit"))).to.equal(false);

      await open("Memory");
      await page.getByRole("button", { name: "Forget: Answer in <b>" }).click();
      await answer("Forget");
      await app.sees("Nothing is remembered yet");

      await open("Health and storage");
      await app.sees("OK");
      await app.check("health");
      await page.getByRole("button", { name: "Prune" }).click();
      await page.getByRole("menuitem", { name: "Older than 30 days" }).click();
      await app.sees("nothing that old");
    });
  });
});
