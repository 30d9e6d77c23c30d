import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import sharp from "sharp";
import { openEditor } from "./support/editor.ts";
import { picture, shapeOf } from "./support/pictures.ts";
import { needsLinux } from "./support/processes.ts";
import { apis, modelOf, read, worldWithProviders } from "./support/providers.ts";
import { inOrder, say } from "./support/script.ts";
import { openTui, startTui } from "./support/screen.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const shapesIn = ({ images }) => Promise.all(images.map(shapeOf));
const withShot = async () => ({ "shot.png": await picture() });

describe("images", () => {
  for (const api of apis) {
    it(`${api}: come from --image, a mention and read_file, judged by content`, async () => {
      const w = await worldWithProviders({
        config: '[models."*"]\nsupports_images = true',
        files: {
          "photo.dat": await picture("jpeg", 4000, 2000),
          "a.gif": await picture("gif", 10, 10),
          "b.webp": await picture("webp", 20, 10),
          "text.png": "only words\n",
        },
        script: inOrder(read("b.webp", "text.png")),
      });
      await w.ok(["exec", "-m", modelOf[api], "--image", "photo.dat", "compare with @a.gif"]);
      expect(await shapesIn(w.steps()[1])).to.deep.equal([
        "png 10x10",
        "jpeg 1568x784",
        "png 20x10",
      ]);
      expect(w.results()[1]).to.include("only words");
    });
  }

  it("come from an editor over ACP", async () => {
    const w = await createWorld();
    const editor = await openEditor(w);
    const data = (await picture()).toString("base64");
    await editor.prompt(await editor.open(), [{ type: "image", mimeType: "image/jpeg", data }]);
    expect(await shapesIn(w.steps()[0])).to.deep.equal(["png 64x32"]);
  });

  it("turns a photo upright, and sends none of its metadata", async () => {
    const exif = { IFD0: { Artist: "private-name" } };
    const photo = sharp(await picture())
      .withExif(exif)
      .withMetadata({ orientation: 6 })
      .jpeg();
    const w = await createWorld({ files: { "p.jpg": await photo.toBuffer() } });
    await w.ok(["exec", "--image", "p.jpg", "look"]);
    expect(await shapesIn(w.steps()[0])).to.deep.equal(["jpeg 32x64"]);
    expect(w.steps()[0].images[0].includes("private-name")).to.equal(false);
  });

  it("refuses a missing, false, damaged or huge image in one line", async () => {
    const png = await picture();
    const w = await createWorld({
      files: { "words.png": "words", "cut.png": png.subarray(0, 70) },
    });
    w.write("huge.png", Buffer.concat([png, Buffer.alloc(21 * 2 ** 20)]));
    const faults = {
      "none.png": "does not exist",
      "words.png": "is not a JPEG",
      "cut.png": "cannot be decoded",
      "huge.png": "over the limit",
    };
    for (const [name, fault] of Object.entries(faults)) {
      const { code, err } = await w.run(["exec", "--image", name, "look"]);
      expect(code).to.equal(1);
      expect(err.split("\n")[0]).to.include(name).and.include(fault);
    }
    expect(w.model.requests).to.have.length(0);
  });

  it("keeps a fork's images when the original is deleted, and deletes them with the fork", async () => {
    const w = await createWorld({ files: await withShot() });
    const original = (await w.exec(["--image", "shot.png", "look"])).end.session_id;
    const fork = (await w.exec(["--fork", original, "again"])).end.session_id;
    await w.ok(["sessions", "delete", original]);
    await w.ok(["daemon", "stop"]);
    await w.ok(["exec", "resume", fork, "once more"]);
    expect(await shapesIn(w.steps().at(-1))).to.deep.equal(["png 64x32"]);
    await w.ok(["sessions", "delete", fork]);
    expect(readdirSync(join(w.orcaHome, "images"))).to.deep.equal([]);
  });

  for (const refusal of [
    { status: 400, message: "Could not process image" },
    { status: 500, message: "image input is not supported" },
  ]) {
    it(`sets aside an image that is refused with a ${refusal.status}, and keeps the prompt`, async () => {
      const script = ({ images }) => (images.length > 0 ? refusal : say("ok"));
      const w = await createWorld({ files: await withShot(), script });
      expect(await w.ok(["exec", "--image", "shot.png", "look at this"])).to.equal("ok\n");
      expect(w.steps()[1].said.at(-1)).to.match(/look at this\n.*removed the images/);
    });
  }

  it("has Flash describe each image once for Pro", async () => {
    const w = await createWorld({
      config: "auto_memory = false",
      files: { ...(await withShot()), "b.png": await picture("png", 20, 10) },
      script: inOrder(read("b.png")),
      side: async ({ images }) => say(`It is a ${await shapeOf(images[0])}.`),
    });
    const { of } = await w.exec(["-m", "deepseek-v4-pro", "--image", "shot.png", "what is wrong"]);
    await w.ok(["exec", "resume", "--last", "more"]);
    const sides = w.model.requests.filter(({ tools }) => tools.length === 0);
    expect(sides.map(({ model }) => model)).to.deep.equal(["deepseek-flash", "deepseek-flash"]);
    expect(sides[0].text).to.include("what is wrong");
    expect(w.steps().at(-1).text).to.match(/a png 64x32.*a png 20x10/);
    expect(w.steps().flatMap(({ images }) => images)).to.deep.equal([]);
    expect(of("usage.updated").at(-1).by_role).to.have.keys("main", "vision");
  });

  for (const [model, seen] of [
    ["deepseek-flash", "data:image/png"],
    ["deepseek-v4-pro", "Red and blue."],
  ]) {
    it(`still shows ${model} the prompt's image after an overflow`, async () => {
      const overflow = { status: 400, message: "This model's maximum context length is 9 tokens." };
      const w = await createWorld({
        config: "auto_memory = false",
        files: await withShot(),
        script: inOrder(say("first"), overflow, say("A summary.")),
        side: () => say("Red and blue."),
      });
      await w.ok(["exec", "-m", model, "start"]);
      await w.ok(["exec", "--image", "shot.png", "resume", "--last", "look"]);
      expect(w.steps().at(-1).text).to.include("A summary.").and.include(seen);
    });
  }

  it("warns when no model can see, and sends the image to no other provider", async () => {
    const w = await worldWithProviders({ files: await withShot() });
    const { code, err } = await w.run(["exec", "-m", modelOf.chat, "--image", "shot.png", "look"]);
    expect([code, w.model.requests.flatMap(({ images }) => images)]).to.deep.equal([0, []]);
    expect(err).to.include("not known to see images");
  });
});

describe("images in the terminal UI", () => {
  const [RED, BLUE] = [0xff0000, 0x0000ff];

  it("attaches pasted paths and file URLs as items that can be deleted", async () => {
    const { w, tui } = await startTui({
      files: { "my shot.png": await picture(), "b.png": await picture("png", 20, 10) },
    });
    tui.paste(`${w.cwd}/my\\ shot.png file://${w.cwd}/b.png`);
    await tui.shows("[Image #1] [Image #2]");
    tui.press("backspace", "backspace");
    tui.paste(`${w.cwd}/README.md`);
    tui.press("enter");
    await tui.shows("● done");
    expect(await shapesIn(w.steps()[0])).to.deep.equal(["png 64x32"]);
    expect(w.steps()[0].said.at(-1)).to.equal(`[Image #1] ${w.cwd}/README.md`);
  });

  it("waits for the clipboard before it sends", async function () {
    needsLinux(this);
    const { w } = await startTui({ files: await withShot() });
    w.write("../bin/xclip", `#!/bin/sh\nuntil [ -e go ]; do sleep 0.05; done\ncat shot.png\n`);
    chmodSync(w.path("../bin/xclip"), 0o755);
    const tui = await openTui(w, [], {
      env: { DISPLAY: "none", PATH: `${w.path("../bin")}:${w.env.PATH}` },
    });
    tui.type("see ");
    tui.press("ctrl+v", "enter");
    await tui.shows("Reading the clipboard");
    w.write("go", "");
    await tui.shows("› see [Image #1]", "● done");
    expect(await shapesIn(w.steps()[0])).to.deep.equal(["png 64x32"]);
  });

  it("shows an item in coloured cells, with zoom and pan", async () => {
    const { w, tui } = await startTui({ files: await withShot(), env: { COLORTERM: "truecolor" } });
    tui.paste(w.path("shot.png"));
    tui.press("home", "enter");
    await tui.shows("64×32", "▀");
    expect(tui.cellAt("▀").getFgColor()).to.equal(RED);
    tui.press("=", "=", ...Array.from({ length: 8 }, () => "right"));
    await tui.until(
      () => tui.text().includes("▀") && tui.cellAt("▀").getFgColor() === BLUE,
      "the blue half",
    );
    tui.press("escape");
    await tui.shows("› [Image #1]");
    expect(w.steps()).to.have.length(0);
  });

  const protocols = [
    { name: "Kitty", env: { TERM: "xterm-kitty" }, payload: /_G[^;]*m=[01];([\w+/=]+)/g },
    { name: "iTerm2", env: { TERM_PROGRAM: "iTerm.app" }, payload: /1337;File=[^:]*:([\w+/=]+)/g },
  ];
  for (const { name, env, payload } of protocols) {
    it(`shows an image that the model read by the ${name} protocol`, async () => {
      const { tui } = await startTui({
        files: await withShot(),
        env,
        script: inOrder(read("shot.png")),
      });
      tui.send("look");
      await tui.shows("● done");
      tui.send("/images");
      await tui.shows("64×32");
      await tui.hides("Loading");
      tui.press("escape");
      await tui.hides("64×32");
      const sent = [...tui.output.matchAll(payload)].map(([, chunk]) => chunk).join("");
      expect(await shapeOf(Buffer.from(sent, "base64"))).to.equal("png 960x480");
      expect(tui.output.includes("_Ga=d")).to.equal(name === "Kitty");
    });
  }
});
