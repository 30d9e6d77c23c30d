// `npm run demo:capture`: runs the demo in Chromium, and saves its change under review as docs/app.png.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import sharp from "sharp";
import { task } from "./story.mjs";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

async function photograph(page) {
  const button = (name) => page.getByRole("button", { name });
  await page.getByRole("textbox", { name: "Prompt" }).fill(task);
  await page.keyboard.press("Enter");
  // Where there is no sandbox, each command asks.
  await page.addLocatorHandler(button(/^Allow once/), (allow) => allow.click());
  await page.getByText("All three tests pass now.").first().hover();
  await page.getByRole("link", { name: /to review/ }).click();
  await button(/cart\.test\.js/)
    .last()
    .click();
  if (await button("Go to the latest").isVisible()) await button("Go to the latest").click();
  await button("Comment on line 3").click();
  await page.keyboard.type("Add a test for a quantity of zero.");
  await button("Save comment").click();
  await page.locator(".review .hljs-keyword").first().waitFor();
  await page.getByRole("textbox", { name: "Prompt" }).click();
  return page.screenshot();
}

const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  // Chromium's own services find no host but loopback.
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const demo = spawn(process.execPath, [pathOf("main.mjs"), "--app"], {
  env: { ...process.env, BROWSER: "true" },
  stdio: ["ignore", "pipe", "ignore"],
});
try {
  const [link] = await once(createInterface(demo.stdout), "line", {
    signal: AbortSignal.timeout(60_000),
  });
  const page = await browser.newPage({
    viewport: { width: 1560, height: 880 },
    deviceScaleFactor: 1.5,
    colorScheme: "dark",
    reducedMotion: "reduce",
  });
  await page.goto(link);
  await sharp(await photograph(page))
    .png({ palette: true, dither: 0 })
    .toFile(pathOf("../../docs/app.png"));
  console.log("Saved docs/app.png.");
} finally {
  demo.kill();
  await browser.close();
}
