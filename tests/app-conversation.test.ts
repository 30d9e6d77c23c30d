// The app's shell, conversation and composer, in a real Chromium.
import { randomBytes } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import sharp from "sharp";
import { firstPaintBytes, useBrowser } from "./support/app.ts";
import { installWithPlainPage } from "./support/page.ts";
import { picture } from "./support/pictures.ts";
import { bash, call, gate, inOrder, pausedReply, say, until } from "./support/script.ts";
import { KEY, createWorld, packageRoot } from "./support/world.ts";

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

const outbox = `localStorage.getItem("orca.page.outbox")`;
/** The text of the current match, if it is in sight. */
const marked = `[...CSS.highlights.get("current-match")].filter((range) => {
  const { x, y } = range.getBoundingClientRect();
  return document.elementFromPoint(x + 2, y + 2)?.contains(range.startContainer);
}).join()`;

/** Runs in the page. */
function giveFile(target, [type, base64]) {
  const data = new globalThis.DataTransfer();
  data.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], type));
  const Event = type === "paste" ? globalThis.ClipboardEvent : globalThis.DragEvent;
  const options = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
  target.dispatchEvent(new Event(type, options));
}

describe("the app", function () {
  this.timeout(180_000);
  const inApp = useBrowser();

  it("needs under 150 KB before its first paint", () => {
    expect(firstPaintBytes()).to.be.within(20_000, 150_000);
  });

  it("takes a task from its plan through approvals, a question, the queue and steering", async () => {
    const held = gate();
    const verdicts = inOrder(say("Mind the **rounding**."), ...Array(9).fill(say("OK")));
    const looks = [
      { name: "grep", args: { pattern: "total" } },
      { name: "read_file", args: { path: "src/cart.ts" } },
    ];
    const world = await createWorld({
      files: { "src/cart.ts": cart },
      config: 'mode = "plan"\nauto_memory = false\n[roles]\nsupervisor = "deepseek-v4-pro"',
      side({ said, model }) {
        if (model === "deepseek-v4-pro")
          return said.at(-1).includes("Round discounts") ? verdicts() : say("OK");
        return say(said.at(-1).includes("In cents?") ? "Yes, **cents**." : "[]");
      },
      script: inOrder(
        { calls: looks },
        say("1. Multiply by the quantity."),
        call("update_plan", { plan: steps }),
        call("edit", {
          path: "src/cart.ts",
          old_string: "item.price,",
          new_string: "item.price * item.quantity,",
        }),
        bash("touch deployed"),
        call("ask_user_question", { questions: [question] }),
        say(report),
        say("Noted."),
        pausedReply("Looking at it", held, ", and done."),
        say("Steered, then."),
        say(markup),
        pausedReply("This never ends", gate(), ""),
      ),
    });
    await inApp(
      world,
      async (app) => {
        const { page, prompt, conversation } = app;
        await app.sees("What shall we work on?");
        await prompt.fill("Fix @cart");
        await page.getByRole("option", { name: "src/cart.ts" }).waitFor();
        await prompt.press("Tab");
        await prompt.press("Enter");
        await app.sees("1 file, 1 search");
        await app.look("proposal");
        await app.button("Yes, and ask before each change").click();

        await app.sees("Edit needs approval");
        await page.locator(".diff-word").first().waitFor();
        await app.check("approval");
        // Where a panel has taken the conversation's place, what waits is still in sight.
        await app.narrow();
        await app.send("/side In cents?");
        await app.sees("Yes, cents.");
        await app.sees("Edit needs approval");
        await app.look("side");
        await app.narrow(false);
        await page.keyboard.press("ControlOrMeta+.");
        await page.keyboard.press("y");
        await app.sees("Bash needs approval");
        expect(world.read("src/cart.ts")).to.include("item.quantity");
        await page.getByPlaceholder("Deny, and say what to do instead").fill("Not on a Friday");
        await page.keyboard.press("Enter");
        await page.getByRole("radio", { name: /To nearest/ }).check();
        await app.look("question");
        await app.button("Answer").click();
        await page.locator(".code .hljs-keyword").waitFor();
        await app.sees("the guide & its notes");
        expect(world.results().join()).to.include("Not on a Friday").and.include("To nearest");
        expect(world.has("deployed")).to.equal(false);
        await app.sees("Mind the rounding.");
        await app.sees("Noted.");
        await app.button("Close the panel").click();

        await page.keyboard.press("ControlOrMeta+f");
        await page.getByRole("textbox", { name: "Find in the conversation" }).fill("IN CENTS.");
        await app.sees("2 of 2");
        await page.keyboard.press("Enter");
        await app.sees("// Prices are in cents.", page.locator(".run"));
        await until(
          async () => (await page.evaluate(marked)) === "in cents.",
          "the match in sight",
        );
        await app.look("find");
        await page.keyboard.press("Escape");
        await page.keyboard.press("ControlOrMeta+k");
        await app.check("palette");
        await page.keyboard.press("Escape");
        await app.send("/copy code");
        await app.sees("Copied the code block.");
        expect(await page.evaluate("navigator.clipboard.readText()")).to.match(/^const due.*500$/);

        await app.send("!echo begun-$((6*7)); sleep 600");
        await app.sees("begun-42");
        await app.look("command");
        await app.button("Stop the command").click();
        await app.sees("cancelled");

        await app.send("Now the discounts");
        await app.sees("Looking at it");
        await app.send("And a typo");
        const queue = page.getByRole("list", { name: "Queued prompts" });
        await app.sees("And a typo", queue);
        await app.send("/queue");
        await page.keyboard.press("Tab");
        await page.keyboard.press("Enter");
        await until(async () => (await prompt.inputValue()) === "And a typo", "the queued prompt");
        await app.send("Show some markup");
        await app.sees("Show some markup", queue);
        await prompt.fill("Only for members");
        await app.look("queue");
        await app.button("Steer").click();
        await until(async () => !(await page.evaluate(outbox)).includes("members"), "the steering");
        held.open();
        await app.sees("<b>raw</b>");
        expect(await conversation.locator("img, b, a[href^=javascript]").count()).to.equal(0);
        expect(world.steps().at(-2).said.at(-1)).to.include("Only for members");

        for (const recalled of ["Show some markup", "Only for members"]) {
          await prompt.press("ArrowUp");
          await until(async () => (await prompt.inputValue()) === recalled, "the earlier prompt");
        }
        await prompt.press("Enter");
        await app.sees("This never ends");
        await prompt.press("Escape");
        await app.sees("Interrupted");
      },
      { serviceWorkers: "block", permissions: ["clipboard-read", "clipboard-write"] },
    );
  });

  it("loses and doubles nothing through a reload, a crash, an upgrade and a reboot", async () => {
    const cutShort = (text) => pausedReply(text, gate(), "");
    const world = await createWorld({
      config: "auto_memory = false",
      git: false,
      script: inOrder(
        cutShort("First half"),
        say("First half, and the rest."),
        cutShort("Second half"),
        say("Second half, and the rest."),
        cutShort("Third half"),
        say("Third half, and the rest."),
      ),
    });
    // After a reboot, a page gets the environment of the login shell.
    const profile = `export ORCA_BASE_URL=${world.model.url} DEEPSEEK_API_KEY=${KEY}\n`;
    world.write(join(world.home, ".bash_profile"), profile);
    const raw = { width: 600, height: 600, channels: 3 };
    const large = await sharp(randomBytes(600 * 600 * 3), { raw })
      .png()
      .toBuffer();

    await inApp(world, async (app) => {
      const { page, prompt, conversation } = app;
      const wire = { dropsPrompts: false, dropsAnswers: false, dropped: "" };
      await page.routeWebSocket(/./, (socket) => {
        const daemon = socket.connectToServer();
        socket.onMessage(
          (text) => (wire.dropsPrompts && text.includes("turn/start")) || daemon.send(text),
        );
        daemon.onMessage((text) =>
          wire.dropsAnswers ? (wire.dropped += text) : socket.send(text),
        );
        daemon.onClose(() => ((wire.dropsAnswers = false), socket.close()));
      });
      await prompt.fill("Prompt one");
      await prompt.evaluate(giveFile, ["paste", large.toString("base64")]);
      await prompt.evaluate(giveFile, ["drop", (await picture("webp")).toString("base64")]);
      await page.locator(".attachments img").nth(1).waitFor();
      await page.evaluate("navigator.serviceWorker.ready.then(() => {})");
      await page.reload();
      await page.locator(".attachments img").nth(1).waitFor();
      await prompt.press("Enter");
      await app.sees("First half");
      expect(world.steps()[0].images).to.have.length(2);

      // The daemon takes this prompt, and dies before the page hears so.
      wire.dropsAnswers = true;
      await app.send("Prompt two");
      await until(() => wire.dropped.includes("prompt.queued"), "the prompt to be stored");
      await world.killDaemon();
      await app.sees("Second half");

      // This one has reached no daemon when the upgrade reloads the page.
      const { command, web, rebuild } = installWithPlainPage(world);
      cpSync(join(packageRoot, "dist/web"), web, { recursive: true });
      rebuild();
      wire.dropsPrompts = true;
      await app.send("Prompt three");
      const reloaded = page.waitForEvent("framenavigated").then(() => (wire.dropsPrompts = false));
      await world.ok(["sessions", "list"], { command });
      await reloaded;
      await app.sees("Third half");

      world.reboot();
      await app.sees("Reconnecting to Orca");
      await page.reload();
      await app.sees("Orca is not running");
      await app.look("offline");
      await world.ok(["daemon", "start"], { command });
      await app.sees("This turn was cut off");
      await app.look("cut-off");
      await app.button("Continue").click();
      await app.sees("Third half, and the rest.");

      const prompts = ["Prompt one", "Prompt two", "Prompt three"];
      expect(await conversation.locator(".prompt-text, .reply").allTextContents()).to.deep.equal(
        ["First", "Second", "Third"].flatMap((nth, index) => [
          prompts[index],
          `${nth} half, and the rest.`,
        ]),
      );
      expect(
        world
          .steps()
          .at(-1)
          .said.join()
          .match(/Prompt \w+/g),
      ).to.deep.equal(prompts);
      expect(await page.evaluate(outbox)).to.equal("[]");
    });
  });

  it("is worked by its palette, commands and menus, pages a long session, and fits a phone", async () => {
    const world = await createWorld({
      config: "auto_memory = false",
      git: false,
      script: ({ said }) => say(`Answer to ${said.at(-1).slice(0, 40)}.`),
    });
    const client = await world.client();
    const longId = await client.open({ title: "A long talk" });
    for (let turn = 1; turn <= 60; turn++) await client.prompt(longId, `question ${turn}`);
    await client.nth("turn.completed", 60);

    await inApp(
      world,
      async (app) => {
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

        await app.go("#/new");
        await app.sees("What shall we work on?");
        await app.go(`#/session/${longId}`);
        await app.sees("Answer to question 60.");
        await app.send("/find answer to question 1");
        await app.sees(/ of 11$/);
        await page.keyboard.press("Escape");

        await app.send("/nonesuch now");
        await app.sees("There is no /nonesuch command");
        expect(await prompt.inputValue()).to.equal("/nonesuch now");
        await prompt.fill("/re");
        await app.look("completions");
        await app.button("Dismiss").click();
        await app.send("/renam");
        await app.dialog.getByRole("textbox").fill("Renamed talk");
        await page.keyboard.press("Enter");
        await app.sees("Renamed talk", app.sidebar);

        await page.getByRole("button", { name: /^Mode auto-edit/ }).click();
        await page.keyboard.press("ArrowDown");
        await app.look("menu");
        await page.keyboard.press("Enter");
        await app.sees("Turn on Full Access?");
        await app.look("confirm");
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
        await app.look("panel");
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
        await app.look("drawer");
        await page.keyboard.press("Escape");

        await client.request("session/delete", { sessionId: longId });
        await app.sees("It was deleted.");
        await page.evaluate("localStorage.clear()");
        await page.goto(app.link);
        await app.sees("This browser needs a new link");
        await app.look("signed-out");
      },
      { serviceWorkers: "block" },
    );
  });
});
