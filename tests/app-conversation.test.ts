// The app's conversation and composer, in a real Chromium.
import { expect } from "chai";
import { useBrowser } from "./support/app.ts";
import { bash, call, gate, inOrder, pausedReply, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

const cart = `export function total(items: Item[]): number {
  // Prices are in cents.
  return items.reduce((sum, item) => sum + item.price, 0);
}
`;
const report = `## The total now counts quantities

It added each **price** once, whatever \`quantity\` was. See [the guide](https://example.com/guide) &amp; its notes.
The sum is at \`src/cart.ts:3\`, in [\`src/cart.ts\`](src/cart.ts).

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

describe("the app's conversation", function () {
  this.timeout(180_000);
  const inApp = useBrowser();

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
        pausedReply("Nor does this", gate(), ""),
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
        await app.check("proposal");
        await app.button("Yes, and ask before each change").click();

        await app.sees("Edit needs approval");
        await page.locator(".diff-word").first().waitFor();
        await app.check("approval");
        // Where a panel has taken the conversation's place, what waits is still in sight.
        await app.narrow();
        await app.send("/side In cents?");
        await app.sees("Yes, cents.");
        await app.sees("Edit needs approval");
        await app.check("side");
        await app.narrow(false);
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
        await app.sees("Mind the rounding.");
        await app.sees("Noted.");

        const shownLine = page.locator(".diff-line[aria-current]");
        for (const card of [".reply", ".fold:has(.diff-word)"]) {
          await conversation
            .locator(card)
            .getByRole("link", { name: "src/cart.ts" })
            .first()
            .click();
          await app.sees(/^3$/, shownLine);
          await app.button("Close the panel").click();
        }

        await page.keyboard.press("ControlOrMeta+f");
        await page.getByRole("textbox", { name: "Find in the conversation" }).fill("IN CENTS.");
        await app.sees("2 of 2");
        await page.keyboard.press("Enter");
        await app.sees("// Prices are in cents.", page.locator(".run"));
        await until(async () => (await app.currentMatch()) === "in cents.", "the match in sight");
        await app.check("find");
        await page.keyboard.press("Escape");
        await page.keyboard.press("ControlOrMeta+k");
        await app.check("palette");
        await page.keyboard.press("Escape");
        await app.send("/copy code");
        await app.sees("Copied the code block.");
        expect(await page.evaluate("navigator.clipboard.readText()")).to.match(/^const due.*500$/);

        await app.send("!echo begun-$((6*7)); sleep 600");
        await app.sees("begun-42");
        await app.check("command");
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
        await app.check("queue");
        await app.button("Steer").click();
        await until(async () => !(await app.outbox()).includes("members"), "the steering");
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

        await app.send("/history");
        await app.dialog.getByRole("combobox").fill("discounts");
        await app.check("history");
        await page.keyboard.press("Enter");
        await until(async () => (await prompt.inputValue()) === "Now the discounts", "the choice");
        await prompt.press("Enter");
        await app.sees("Nor does this");
        await app.send("/undo");
        await app.button("Stop it and go ahead", app.dialog).click();
        await until(() => world.read("src/cart.ts") === cart, "the undo");
      },
      { serviceWorkers: "block", permissions: ["clipboard-read", "clipboard-write"] },
    );
  });
});
