// Reviewing changes in the app, in a real Chromium, and what the daemon does for that.
import { readFileSync } from "node:fs";
import { expect } from "chai";
import { useBrowser } from "./support/app.ts";
import { picture } from "./support/pictures.ts";
import { bash, inOrder, rejection, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

const SECRET = "q8Zr2LmX0vB7tK4wN9yD";
const rates = Array.from({ length: 90 }, (_, n) => `export const rate${n + 1} = ${n + 1};\n`)
  .with(8, "// See @notes.txt\n")
  .join("");

describe("a review", function () {
  this.timeout(300_000);

  it("touches only what was shown, and takes a move as one change", async () => {
    const block = "a\nb\nc\nold\nd\ne\nf\ng\n";
    const world = await createWorld({
      files: {
        twice: block + block,
        "from/name": "moved\n",
        "a.png": await picture(),
        "b.png": Buffer.concat([await picture(), Buffer.from(SECRET)]),
        ".env": `API_TOKEN=${SECRET}\n`,
      },
      script: inOrder(bash("sed -i s/old/new/ twice; mv from to"), say("done"), bash("echo >late")),
    });
    const client = await world.client();
    const sessionId = await client.open({ mode: "full-auto" });
    const ask = (method, params) => client.request(method, { sessionId, ...params });
    await client.prompt(sessionId, "go");
    await client.nth("turn.completed", 1);
    const { files } = await ask("changes/diff", { of: "unreviewed" });
    const revisions = files.map(({ revision }) => revision);
    expect(files.map(({ movedFrom }) => movedFrom)).to.deep.equal([
      undefined,
      "from/name",
      undefined,
    ]);
    const counted = await ask("changes/diff", { path: "twice", countsOnly: true });
    expect(counted.files.map(({ added, hunks }) => [added, hunks])).to.deep.equal([[2, []]]);

    await client.prompt(sessionId, "more");
    await client.nth("turn.completed", 2);
    expect((await rejection(ask("changes/keep", { revisions }))).message).to.include(
      "late has changed",
    );
    // The second hunk takes over the id of the first.
    const first = { path: "twice", hunkId: files[2].hunks[0].id, revisions };
    await ask("changes/revert", first);
    expect((await rejection(ask("changes/revert", first))).message).to.include("has changed");
    expect(world.read("twice")).to.equal(block + block.replace("old", "new"));

    await ask("changes/revert", { path: "to/name", movedFrom: "from/name", revisions });
    expect([world.read("from/name"), world.has("to")]).to.deep.equal(["moved\n", false]);
    expect((await ask("file/read", { path: "a.png" })).image).to.match(/^iVBOR/);
    expect(await ask("file/read", { path: "b.png" })).to.have.keys("size");
  });

  describe("in the app", () => {
    const inApp = useBrowser();

    it("keeps, reverts, comments, undoes and rewinds, with files of every kind", async () => {
      const world = await createWorld({
        config: 'mode = "full-auto"',
        files: {
          "src/rates.ts": rates,
          "notes.txt": "NOT-MENTIONED\n",
          "old.md": "# Guide\n",
          "gone.txt": "bye\n",
          "logo.png": await picture(),
          "wide.png": await picture("png", 160, 64),
          ".env": `API_TOKEN=${SECRET}\n`,
        },
        script: inOrder(
          bash(
            `sed -i 's/= 10;/= 1000;/; s/= 70;/= 7000;/' src/rates.ts; mv old.md guide.md; rm gone.txt
            cp wide.png logo.png; printf 'a\\0b' >data.bin; cp .env token.txt`,
          ),
          say("Raised two rates."),
          say("Noted."),
          bash(
            `seq 30000 >huge; seq 9000 >long; seq -s ' ' 500000 >line1; seq -s ' ' 2 500000 >line2
            mkdir many; cd many; seq 1000 | xargs touch`,
          ),
          say("Made many."),
        ),
      });
      await inApp(world, async (app) => {
        const { page, button, dialog } = app;
        const file = (name) => page.getByRole("group", { name, exact: true });
        const source = file("src/rates.ts");
        const comment = page.getByRole("textbox", { name: "Comment" });
        const has = (text) => world.read("src/rates.ts").includes(text);
        await app.send("Raise the rates");
        await app.sees("Raised two rates.");
        await app.sees("6 files to review");
        await app.check("review-strip");
        await page.getByRole("link", { name: /to review/ }).click();
        await app.sees("Was old.md");
        await app.sees("A binary file of 3 bytes");
        await file("logo.png").locator("img").nth(1).waitFor();
        await app.check("review-kinds");
        await button("Revert guide.md").click();
        await until(() => world.has("old.md") && !world.has("guide.md"), "the old name");
        for (const name of ["data.bin", "gone.txt", "logo.png"]) {
          await button(`Keep ${name}`).press("Enter");
          await file(name).waitFor({ state: "hidden" });
        }
        await app.sees("Secrets are masked here");
        expect(await page.content()).to.not.include(SECRET);

        await source.locator(".diff-word").first().waitFor();
        await button("Comment on removed line 10", source).click();
        await page.keyboard.type("Why was this wrong?");
        await page.keyboard.press("ControlOrMeta+Enter");
        await page.keyboard.press("ArrowDown");
        await page.keyboard.press("Enter");
        await page.keyboard.type("Too high");
        await button("Side by side").click();
        await page.reload();
        await source.locator(".diff-pair").first().waitFor();
        expect(await comment.inputValue()).to.equal("Too high");
        await app.check("review-comments");
        await button("Save comment").click();
        await button("Edit the comment").last().click();
        await comment.fill("Far too high");
        await button("Save comment").click();
        await button("53 unchanged lines").click();
        await button("Comment on line 20", source).last().click();
        await page.keyboard.type("Never mind");
        await button("3 comments").click();
        await button("Save comment", dialog).click();
        await app.check("review-all-comments");
        await button("Delete the comment", dialog).last().click();
        await page.keyboard.press("Escape");
        // Another tab's comment joins these, and is not overwritten by them.
        const other = await page.context().newPage();
        await other.goto(page.url());
        await button("Comment on line 70", other).last().click();
        await other.keyboard.type("From the other tab");
        await other.keyboard.press("ControlOrMeta+Enter");
        await app.sees("From the other tab");
        await other.close();
        await button("Send to the agent").click();
        await app.sees("Noted.");
        await app.sees("+export const rate10 = 1000;", page.locator(".prompt-quote"));
        expect(await app.conversation.innerText()).to.not.include("<context");
        const sent = JSON.stringify(world.steps().at(-1).body.messages);
        expect(sent).to.match(
          /rates.ts:10 \(removed\).*@notes.txt.*Why was.*\+export.*Far too high.*From the other tab/,
        );
        expect(sent).to.not.match(/NOT-MENTIONED|Never mind/);
        await app.lacks("Send to the agent");

        const edited = world.read("src/rates.ts");
        world.write("src/rates.ts", edited.replace("7000", "7777"));
        await button("Revert the hunk at line 70 of src/rates.ts").click();
        await app.sees("has since been changed at line 70", dialog);
        await button("Cancel", dialog).click();
        expect(has("7777")).to.equal(true);
        world.write("src/rates.ts", edited);
        await button("Revert the hunk at line 70 of src/rates.ts").press("Enter");
        await until(() => !has("7000") && has("1000"), "one hunk to go");
        await app.sees("Reverted", app.conversation);
        await app.send("/redo");
        await app.sees("7000", source);
        await button("Keep the hunk at line 10 of src/rates.ts").click();
        await app.lacks("1000", source);
        await button("Revert all").click();
        await button("Revert all", dialog).click();
        await app.sees("Nothing to review");
        expect([has("1000"), has("7000"), world.has("token.txt")]).to.deep.equal([
          true,
          false,
          false,
        ]);

        await app.send("/diff");
        await button("Open src/rates.ts").click();
        await page.locator(".diff-line[aria-current] .hljs-keyword").first().waitFor();
        await app.check("review-file");
        await button("Find a file").click();
        await page.getByRole("searchbox").fill("notes");
        await page.getByRole("link", { name: "notes.txt" }).waitFor();
        await app.check("review-finder");
        await page.getByRole("link", { name: "notes.txt" }).click();
        await app.sees("NOT-MENTIONED");
        await app.go(`#/session/${app.sessionId()}/file?path=missing.ts&line=x`);
        await app.sees("There is no missing.ts");

        // Each step from here on has the daemon go through all of these files.
        page.setDefaultTimeout(90_000);
        await app.send("Make many");
        await app.sees("Made many.");
        await app.send("/diff turn");
        await app.sees("1004 files");
        expect(await page.locator(".review-file").count()).to.be.below(100);
        await file("long").getByRole("button", { expanded: false }).click();
        await app.sees("Show more of 8750 lines");
        await file("line2").getByRole("button", { expanded: false }).click();
        await button("Load them").click();
        await app.sees(/Show all \d+ characters/);
        await file("huge").getByRole("button", { expanded: false }).click();
        await app.sees("too large to show");
        await app.check("review-many");
        const saving = page.waitForEvent("download");
        await button("Save as a patch").click();
        expect(readFileSync(await (await saving).path(), "utf8")).to.include("\n+30000\n");
        await button("Go to a changed file").click();
        await dialog.getByRole("combobox").fill("many/999");
        await page.keyboard.press("Enter");
        await app.sees("The file is empty.", file("many/999"));
        await app.go(`#/session/${app.sessionId()}/file?path=long&line=8000`);
        await app.sees("8000", page.locator(".diff-line[aria-current]"));

        await app.run("Undo the last turn");
        await button("Undo", dialog).click();
        await app.sees("Undone", app.conversation);
        expect(world.has("many")).to.equal(false);
        await app.send("/rewind");
        await dialog.getByRole("option", { name: /Raise the rates/ }).click();
        await button("Code and conversation", dialog).click();
        await until(
          async () => (await app.prompt.inputValue()) === "Raise the rates",
          "the prompt",
        );
        expect([world.read("src/rates.ts"), world.has("gone.txt")]).to.deep.equal([rates, true]);
        await app.lacks("Raised two rates.");
      });
    });
  });
});
