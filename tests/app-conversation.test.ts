// The app's shell, conversation and composer, in a real Chromium.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "chai";
import { useBrowser } from "./support/app.ts";
import { picture } from "./support/pictures.ts";
import { bash, call, gate, inOrder, pausedReply, say, until } from "./support/script.ts";
import { createWorld, packageRoot } from "./support/world.ts";

const cart = `export function total(items: Item[]): number {
  // Prices are in cents.
  return items.reduce((sum, item) => sum + item.price, 0);
}
`;
const report = `## The total now counts quantities

It added each **price** once, whatever \`quantity\` was. See [the guide](https://example.com/guide) &amp; its notes.

\`\`\`ts
const due = total([{ price: 250, quantity: 2 }]); // 500
\`\`\`

| Case | Before | After |
|---|---:|---:|
| Two of one | 250 | 500 |

- [x] Fix the sum
- [ ] Round discounts
`;
const markup = `<img src="/missing.png"> <b>raw</b> ![chart](/chart.png) [run](javascript:void(0))`;
const steps = [
  { step: "Read the cart", status: "completed" },
  { step: "Fix the total", status: "in_progress" },
  { step: "Run the tests", status: "pending" },
];
const question = {
  header: "Rounding",
  question: "How should discounts round?",
  options: [
    { label: "Down", description: "In the customer's favour" },
    { label: "To nearest", description: "As the invoices do" },
  ],
};

describe("the app", function () {
  this.timeout(180_000);
  const inApp = useBrowser();

  it("needs under 150 KB before its first paint", () => {
    const read = (name) => readFileSync(join(packageRoot, "dist/web", name));
    const names = String(read("index.html")).match(/assets\/[^"]+/g);
    const bytes = ["index.html", ...names].reduce(
      (sum, name) => sum + gzipSync(read(name)).length,
      0,
    );
    expect(bytes).to.be.within(20_000, 150_000);
  });

  it("takes a task through approvals, a question, the queue and a crash", async () => {
    const held = gate();
    const world = await createWorld({
      files: { "src/cart.ts": cart },
      config: 'mode = "suggest"',
      script: inOrder(
        call("read_file", { path: "src/cart.ts" }),
        call("update_plan", { plan: steps }),
        call("edit", {
          path: "src/cart.ts",
          old_string: "item.price,",
          new_string: "item.price * item.quantity,",
        }),
        bash("touch deployed"),
        call("ask_user_question", { questions: [question] }),
        say(report),
        pausedReply("Looking at it", held, ", and done."),
        say(markup),
        pausedReply("This never ends", gate(), ""),
      ),
    });
    await inApp(world, async (app) => {
      const { page, prompt, conversation } = app;
      await app.sees("What shall we work on?");
      expect(page.url()).to.match(/#\/session\/[\w-]+$/);
      await app.check("new");

      await prompt.pressSequentially("Fix @cart");
      await page.getByRole("option", { name: "src/cart.ts" }).waitFor();
      await prompt.press("Tab");
      await page.reload();
      await until(async () => (await prompt.inputValue()) === "Fix @src/cart.ts ", "the draft");
      await prompt.press("Enter");

      await app.sees("Edit needs approval");
      await page.locator(".diff-word").first().waitFor();
      await page.getByRole("img", { name: "Needs you" }).waitFor();
      await app.check("approval");
      await page.keyboard.press("ControlOrMeta+.");
      await page.keyboard.press("y");
      await app.sees("Bash needs approval");
      expect(world.read("src/cart.ts")).to.include("item.quantity");
      await page.getByPlaceholder("Deny, and say what to do instead").fill("Not on a Friday");
      await page.keyboard.press("Enter");
      await page.getByRole("radio", { name: /To nearest/ }).check();
      await app.check("question");
      await app.button("Answer").click();
      await page.locator(".code .hljs-keyword").waitFor();
      await app.sees("the guide & its notes");
      expect(world.results().join()).to.include("Not on a Friday").and.include("To nearest");
      expect(world.has("deployed")).to.equal(false);
      await app.check("reply");

      await app.send("Now the discounts");
      await app.sees("Looking at it");
      await app.send("And a typo");
      const queue = page.getByRole("list", { name: "Queued prompts" });
      await app.button("Edit", queue).click();
      await until(async () => (await prompt.inputValue()) === "And a typo", "the queued prompt");
      await app.send("Show some markup");
      await app.sees("Show some markup", queue);
      await app.check("queue");
      held.open();
      await app.sees("<b>raw</b>");
      expect(await conversation.locator("img, b, a[href^=javascript]").count()).to.equal(0);

      await app.button("Stop").waitFor({ state: "hidden" });
      await world.killDaemon();
      await app.sees("Reconnecting to Orca");
      await app.send("Sent while away");
      await world.ok(["sessions", "list"]);
      await app.sees("This never ends");
      await prompt.press("Escape");
      await app.sees("Interrupted");
      expect(await conversation.getByText("Sent while away").count()).to.equal(1);
      expect(
        world
          .steps()
          .at(-1)
          .said.filter((text) => text.includes("Sent while away")),
      ).to.have.length(1);
    });
  });

  it("is worked by its palette, commands and menus, pages a long session, and fits a phone", async () => {
    const world = await createWorld({
      script: ({ said }) => say(`Answer to ${said.at(-1).slice(0, 40)}.`),
    });
    const client = await world.client();
    const longId = await client.open({ title: "A long talk" });
    for (let turn = 1; turn <= 60; turn++) await client.prompt(longId, `question ${turn}`);
    await client.nth("turn.completed", 60);

    await inApp(world, async (app) => {
      const { page, prompt, conversation } = app;
      await app.sees("What shall we work on?");
      const unusedId = app.sessionId();
      await app.run("long talk");
      await app.sees("Answer to question 60.");
      expect(await conversation.getByText(/^question \d+$/).count()).to.be.below(30);
      await until(
        async () =>
          (await client.request("session/list", {})).sessions.every(({ id }) => id !== unusedId),
        "the unused session to go",
      );
      await conversation.hover();
      await until(async () => {
        await page.mouse.wheel(0, -3000);
        return conversation.getByText("Answer to question 1.").isVisible();
      }, "the first turn");
      await app.button("Go to the latest").click();
      await app.sees("Answer to question 60.");

      await app.send("/nonesuch now");
      await app.sees("There is no /nonesuch command");
      expect(await prompt.inputValue()).to.equal("/nonesuch now");
      await prompt.fill("/re");
      await app.check("completions");
      await app.button("Dismiss").click();
      await app.send("/renam");
      await app.dialog.getByRole("textbox").fill("Renamed talk");
      await page.keyboard.press("Enter");
      await app.sees("Renamed talk", app.sidebar);

      await page.getByRole("button", { name: /^Mode auto-edit/ }).click();
      await page.keyboard.press("ArrowDown");
      await app.check("menu");
      await page.keyboard.press("Enter");
      await app.sees("Turn on Full Access?");
      await app.check("confirm");
      await page.keyboard.press("Enter");
      await app.dialog.waitFor({ state: "hidden" });
      await app.send("/model");
      await page.getByRole("option", { name: /deepseek-v4-pro/ }).click();
      await page.getByRole("button", { name: "Model deepseek-v4-pro" }).waitFor();
      expect(await client.request("session/find", { id: longId })).to.include({
        mode: "auto-edit",
        model: "deepseek-v4-pro",
      });

      await app.send("/status");
      await app.sees("Send /init");
      await page.keyboard.press("ControlOrMeta+k");
      await app.check("palette");
      await page.keyboard.press("Escape");
      await app.check("panel");
      await app.button("Close the panel").click();
      await app.run("dark theme");
      await page.locator("html[data-theme=dark]").waitFor({ state: "attached" });

      await app.narrow();
      const isDrawn = (selector) =>
        page.evaluate(`document.querySelector("${selector}")?.naturalWidth === 64`);
      const chooser = page.locator("input[type=file]");
      await chooser.setInputFiles({
        name: "notes.png",
        mimeType: "image/png",
        buffer: Buffer.from("text"),
      });
      await app.sees("notes.png is not a JPEG");
      await app.button("Dismiss").last().click();
      await chooser.setInputFiles({
        name: "flag.webp",
        mimeType: "image/webp",
        buffer: await picture("webp"),
      });
      await until(() => isDrawn(".attachments img"), "the image");
      await app.send("What is this?");
      await until(() => isDrawn(".prompt img"), "the image");
      await app.button("Show the sidebar").click();
      await app.check("drawer");
      await page.keyboard.press("Escape");

      await client.request("session/delete", { sessionId: longId });
      await app.sees("It was deleted.");
      await page.evaluate("localStorage.clear()");
      await page.goto(app.link);
      await app.sees("This browser needs a new link");
      await app.check("signed-out");
    });
  });
});
