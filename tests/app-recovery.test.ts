// What the app keeps when the page or the daemon goes away, in a real Chromium.
import { randomBytes } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import sharp from "sharp";
import { useBrowser } from "./support/app.ts";
import { installWithPlainPage } from "./support/page.ts";
import { picture } from "./support/pictures.ts";
import { gate, inOrder, pausedReply, say, until } from "./support/script.ts";
import { KEY, createWorld, packageRoot } from "./support/world.ts";

/** Runs in the page. */
function giveFile(target, [type, base64]) {
  const data = new globalThis.DataTransfer();
  data.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], type));
  const Event = type === "paste" ? globalThis.ClipboardEvent : globalThis.DragEvent;
  const options = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
  target.dispatchEvent(new Event(type, options));
}

describe("the app's recovery", function () {
  this.timeout(180_000);
  const inApp = useBrowser();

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
        say("It came at last."),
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
      await app.check("offline");
      await world.ok(["daemon", "start"], { command });
      await app.sees("This turn was cut off");
      await app.check("cut-off");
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
      expect(await app.outbox()).to.equal("[]");

      // What a page left long ago is the user's to decide on.
      const left = ["Send me", "Edit me", "Drop me"].map((text) => {
        return { key: text, sessionId: app.sessionId(), text, imageCount: 0, at: 0 };
      });
      await page.evaluate(
        (json) => localStorage.setItem("orca.page.outbox", json),
        JSON.stringify(left),
      );
      await page.reload();
      const unsent = page.getByRole("list", { name: "Unsent prompts" });
      const act = (text, name) =>
        app.button(name, unsent.getByRole("listitem").filter({ hasText: text })).press("Enter");
      await app.sees("Not sent", unsent);
      await app.check("unsent");
      await act("Drop me", "Discard");
      await act("Edit me", "Edit");
      await until(async () => (await prompt.inputValue()) === "Edit me", "the draft");
      await act("Send me", "Send");
      await app.sees("It came at last.");
      await unsent.waitFor({ state: "hidden" });
      expect(
        world
          .steps()
          .at(-1)
          .said.join()
          .match(/\w+ me\b/g),
      ).to.deep.equal(["Send me"]);
      expect(await app.outbox()).to.equal("[]");
    });
  });
});
