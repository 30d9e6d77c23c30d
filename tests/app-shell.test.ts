// The app's palette, commands and menus, in a real Chromium.
import { expect } from "chai";
import { firstPaintBytes, useBrowser } from "./support/app.ts";
import { picture } from "./support/pictures.ts";
import { say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

describe("the app's shell", function () {
  this.timeout(180_000);
  const inApp = useBrowser();

  it("needs under 150 KB before its first paint", () => {
    expect(firstPaintBytes()).to.be.within(20_000, 150_000);
  });

  it("shows all of a long list, and counts on through its parts", async () => {
    const items = Array.from({ length: 125 }, (_, at) => `${at + 3}. Item ${at + 3}`);
    const world = await createWorld({
      config: "auto_memory = false",
      git: false,
      script: () => say(`${items.join("\n")}\n\nThat is all.`),
    });
    await inApp(world, async (app) => {
      await app.send("Count");
      await app.sees("That is all.");
      const shown = await app.page.evaluate(`[...document.querySelectorAll(".reply ol")].flatMap(
        (list) => [...list.children].map((item, at) => list.start + at + ". " + item.textContent))`);
      expect(shown).to.deep.equal(items);
      await app.check("long-list");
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
        await app.go("#/sessions?q=answer+17");
        await page
          .getByRole("main")
          .getByRole("link", { name: /A long talk/ })
          .click();
        await until(async () => (await app.currentMatch()) === "Answer", "the hit in sight");
        await app.sees("17 of 60");
        await page.keyboard.press("Escape");
        await app.send("/find answer to question 1");
        await app.sees(/ of 11$/);
        await page.keyboard.press("Escape");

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
      },
      { serviceWorkers: "block" },
    );
  });
});
