// The app's first run, its lists of sessions and its inbox, in a real Chromium.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { useBrowser } from "./support/app.ts";
import { bash, call, say, until } from "./support/script.ts";
import { startSite } from "./support/site.ts";
import { KEY, createWorld } from "./support/world.ts";

const question = {
  header: "Rounding",
  question: "How should discounts round?",
  options: [
    { label: "Down", description: "In the customer's favour" },
    { label: "To nearest", description: "As the invoices do" },
  ],
};

/** Stands in for the desktop, which a headless browser does not have. */
const recordNotices = `window.notices = [];
  ServiceWorkerRegistration.prototype.showNotification = async (title, { data }) =>
    void notices.push([title, data]);
  undefined`;

function script({ said, results }) {
  const prompt = said.join("\n");
  const [, recipient] = /tell (\w+)/.exec(prompt) ?? [];
  if (results.length > 0) return say("All done");
  if (prompt.includes("ship it")) return bash("touch deployed");
  if (prompt.includes("ask me")) return call("ask_user_question", { questions: [question] });
  return recipient
    ? call("session_message", { session_id: recipient, message: "The schema is **ready**" })
    : say("The culprit was a stale zeppelin cache.");
}

describe("the app's sessions", function () {
  this.timeout(180_000);
  const inApp = useBrowser();

  it("leads a first run from a folder through trust and a key to a model", async () => {
    const world = await createWorld({ script });
    const vendor = await startSite({
      "/models": ({ headers }, response) =>
        headers.authorization === `Bearer ${KEY}`
          ? response.end('{"data":[{"id":"deepseek-flash"},{"id":"deepseek-v4-pro"}]}')
          : response.writeHead(401).end('{"message":"No such key"}'),
      "/chat/completions": (_, response) =>
        response
          .writeHead(200, { "content-type": "text/event-stream" })
          .end(
            'data: {"choices":[{"index":0,"delta":{"content":"Hello there"},"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n',
          ),
    });
    Object.assign(world.env, { DEEPSEEK_API_KEY: undefined, ORCA_BASE_URL: vendor.url });
    const shop = join(world.home, "code/shop");
    world.write(join(world.home, "code/blog/.git/HEAD"), "");
    world.write(
      join(shop, ".orca/config.toml"),
      'reasoning_effort = "low"\n[[hooks]]\nevent = "pre_tool_use"\ncommand = "./lint.sh"\n',
    );

    await inApp(world, async (app) => {
      const { page, prompt } = app;
      await app.sees("Do you trust this folder?");
      // Another site's link cannot choose the folder.
      const { origin } = new URL(page.url());
      await page.goto("about:blank");
      await page.goto(`${origin}/#/new?cwd=%2Fnonesuch`);
      await app.sees("Do you trust this folder?");
      await app.go("#/new?cwd=%2Fnonesuch");
      await app.sees("The folder /nonesuch does not exist.");
      const path = page.getByRole("textbox", { name: "Folder" });
      await path.fill("~/cod");
      await path.press("Enter");
      await app.sees("cod does not exist.");
      await app.button("code").click();
      await app.sees("blog");
      await app.check("folders");
      await app.button("shop").click();
      await app.button("Open").click();

      await app.sees("./lint.sh");
      await app.send("/mode plan");
      await page.getByRole("button", { name: "Mode plan" }).waitFor();
      await prompt.fill("Say hello");
      await app.check("trust");
      const untrustedId = app.sessionId();
      await app.button("Trust this folder").click();
      await page.getByRole("button", { name: "Effort low" }).waitFor();
      await page.getByRole("button", { name: "Mode plan" }).waitFor();
      expect((await world.json(["trust"], { cwd: shop })).level).to.equal("trusted");

      // As when the daemon has deleted it under a page that slept.
      const client = await world.client();
      await app.go(`#/session/${untrustedId}`);
      await until(() => ![untrustedId, undefined].includes(app.sessionId()), "another session");
      await until(async () => (await prompt.inputValue()) === "Say hello", "the draft");

      await app.sees("Connect a model");
      await prompt.press("Enter");
      await app.sees("There is no API key");
      const key = page.getByLabel("API key for deepseek");
      await key.fill("sk-wrong");
      await key.press("Enter");
      await app.sees("was refused");
      expect(world.has(join(world.orcaHome, "auth.json"))).to.equal(false);
      await app.check("key");
      await key.fill(` ${KEY} `);
      await key.press("Enter");
      await app.sees("Saved the key for deepseek in");
      await page.getByLabel("Choose a model").selectOption("deepseek-v4-pro");
      await app.check("model");
      await app.button("Use this model").click();
      await app.lacks("Connect a model");
      expect(world.read(join(world.orcaHome, "config.toml"))).to.include("deepseek-v4-pro");
      await app.send("Say hello");
      await app.sees("Hello there");
      expect(await client.request("session/find", { id: app.sessionId() })).to.include({
        cwd: shop,
        model: "deepseek-v4-pro",
      });

      await app.run("new session");
      await app.sees("What shall we work on?");
      await prompt.fill("Meant for the blog");
      await page.keyboard.press("ControlOrMeta+o");
      await path.fill("~/code/blog");
      await path.press("Enter");
      await page.getByRole("button", { name: "Project blog" }).waitFor();
      expect(await prompt.inputValue()).to.equal("Meant for the blog");
    });
  });

  it("lists, finds and manages every session, and answers them from the inbox", async () => {
    const world = await createWorld({ script, files: { "../blog/a": "" } });
    const client = await world.client();
    const make = (title, more) => client.open({ title, ...more });
    await make("The oldest of all", { cwd: world.path("../blog") });
    await Promise.all(Array.from({ length: 210 }, (_, index) => make(`Chore ${index}`)));
    const flaky = await make("Flaky build");
    await client.prompt(flaky, "why is it red?");
    await client.nth("turn.completed");

    await inApp(world, async (app) => {
      const { page, sidebar } = app;
      await page.context().grantPermissions(["notifications"]);
      await page.context().addInitScript(recordNotices);
      await app.sees("What shall we work on?");
      await page.evaluate(recordNotices);
      const main = page.getByRole("main");
      async function act(title, item) {
        await app.button(`Actions for ${title}`, main).click();
        await page.getByRole("menuitem", { name: item, exact: true }).click();
      }
      await sidebar.getByRole("link", { name: "All sessions" }).click();
      await app.sees("212 sessions");
      expect(await main.getByRole("link").count()).to.be.below(60);
      const search = page.getByRole("searchbox");
      await search.fill("all OLDEST");
      await app.sees("The oldest of all", main);
      await search.fill("zeppel");
      await app.sees("stale zeppelin cache");
      await app.check("search");

      const downloading = page.waitForEvent("download");
      await act("Flaky build", "Export as Markdown");
      const download = await downloading;
      expect(download.suggestedFilename()).to.equal("flaky-build.md");
      expect(readFileSync(await download.path(), "utf8")).to.equal(
        await world.ok(["sessions", "export", flaky]),
      );
      await act("Flaky build", "Rename");
      await app.dialog.getByRole("textbox").fill("Red build");
      await page.keyboard.press("Enter");
      await act("Red build", "Archive");
      await app.lacks("Red build", sidebar);
      await act("Red build", "Unarchive");
      await app.sees("Red build", sidebar);
      await act("Red build", "Fork");
      await app.sees("stale zeppelin cache", app.conversation);
      const forkId = app.sessionId();
      await page.goBack();
      expect(await search.inputValue()).to.equal("zeppel");
      await search.fill("red");
      await act("Red build (fork)", "Delete");
      await app.button("Delete it").click();
      await app.lacks("Red build (fork)");
      expect((await world.run(["sessions", "show", forkId])).code).to.equal(1);

      await sidebar.getByRole("link", { name: "Inbox" }).click();
      await app.sees("Nothing is waiting for you");
      await page.getByRole("switch", { name: "Desktop notifications" }).click();
      await page.getByRole("switch", { checked: true }).waitFor();
      const asking = await make("Discounts");
      await client.prompt(asking, "ask me");
      await app.sees("How should discounts round?");

      // Two tabs, and neither is on the inbox.
      await sidebar.getByRole("link", { name: "All sessions" }).click();
      const other = await page.context().newPage();
      await other.goto(page.url());
      await until(async () => (await other.title()) === "(1) All sessions · Orca", "the count");
      const shown = async () =>
        (await Promise.all([page, other].map((tab) => tab.evaluate("notices")))).flat();
      const deploy = await make("Deploy", { mode: "suggest" });
      await client.prompt(deploy, "ship it");
      const backend = await make("Backend");
      await client.prompt(backend, `tell ${flaky}`);
      await until(async () => (await shown()).length >= 4, "the notifications");
      await until(async () => (await page.title()).startsWith("(3) "), "the count");
      expect(await shown()).to.have.deep.members([
        ["Needs approval: Deploy", `#/session/${deploy}`],
        ["New message: Red build", "#/inbox"],
        ["Finished: Red build", `#/session/${flaky}`],
        ["Finished: Backend", `#/session/${backend}`],
      ]);
      await other.close();
      await app.sees("Deploy", sidebar.getByRole("list", { name: "Needs you" }));
      await app.check("all");

      const [worker] = page.context().serviceWorkers();
      await worker.evaluate(
        `dispatchEvent(Object.assign(new Event("notificationclick"), {
          notification: { data: "#/inbox", close() {} },
          waitUntil: (work) => work.catch(() => {}),
        }))`,
      );
      await app.sees("touch deployed");
      await app.check("inbox");
      await page.getByRole("button", { name: /^Allow once/ }).click();
      await until(() => world.has("deployed"), "the command");
      await page.getByRole("radio", { name: /To nearest/ }).check();
      await app.button("Answer").click();
      await until(
        () => client.of("question.resolved")[0]?.answers[0] === "To nearest",
        "an answer",
      );

      await world.killDaemon();
      await world.ok(["sessions", "rename", deploy, "Deployed"]);
      await app.sees("Deployed", sidebar);
      await page.getByPlaceholder("Reply to this session").fill("Then migrate");
      await page.keyboard.press("Enter");
      await app.sees("Nothing is waiting for you");
      expect(await page.title()).to.equal("Inbox · Orca");
      await until(() => world.steps().some(({ text }) => text.includes("Then migrate")), "a reply");

      const planner = await world.client();
      const planId = await planner.open({ title: "Rework", mode: "plan" });
      await planner.prompt(planId, "plan it");
      await app.sees("Rework", sidebar.getByRole("list", { name: "Needs you" }));
      await app.sees(
        "stale zeppelin cache",
        page.getByRole("group", { name: "Approve this plan?" }),
      );
      await app.check("inbox-plan");
      await app.button("Yes, in auto-edit").click();
      await app.sees("Nothing is waiting for you");
      await app.lacks("Needs you", sidebar);
      expect((await planner.request("session/find", { id: planId })).mode).to.equal("auto-edit");
    });
  });
});
