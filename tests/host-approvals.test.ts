// Approvals for the hosts that a command names. No command here connects to one.
import { expect } from "chai";
import { byRole, child, delegate } from "./support/agents.ts";
import { attend } from "./support/attended.ts";
import { choose, openEditor } from "./support/editor.ts";
import { openScreen, startTui } from "./support/screen.ts";
import { bash, call, inOrder, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const [A, B] = ["a.example", "b.example"];
const naming = (hosts, command = "true") => bash(command, { hosts });
const hostsAsked = ({ client }) => client.of("approval.requested").map(({ hosts }) => hosts);

describe("approvals for hosts", () => {
  it("keep the command in the sandbox, and cover no other host", async () => {
    const command = "touch inside ../outside";
    const world = await createWorld({
      script: inOrder(
        naming(["*.com"]),
        naming([A, "localhost"], command),
        naming([A, "localhost"], command),
        naming([B], command),
        call("Bash", { command: "true", allowed_domains: A }),
      ),
    });
    const session = await attend(world);
    const { description } = await session.answer("allow", { scope: "call" });
    expect(description).to.include(A).and.include("stays in the sandbox");
    await session.answer("deny");
    await session.answer("deny");
    await session.ended();
    expect(hostsAsked(session)).to.deep.equal([[A], [B], [A]]);
    expect(world.results()[0]).to.include('"*.com" in hosts is too wide');
    expect(["inside", "../outside"].filter(world.has)).to.deep.equal(["inside"]);
  });

  for (const scope of ["tool", "always"]) {
    it(`with the scope ${scope} hold for a parent and a child, in the same turn`, async () => {
      const world = await createWorld({
        script: byRole({
          top: [
            naming([A]),
            delegate(child("helper", { isolation: "worktree" })),
            naming([A, B], "echo top"),
          ],
          helper: [naming([A, B], "echo helper")],
          later: [naming([A, B])],
        }),
      });
      const client = await world.client();
      const sessionId = await client.open();
      await client.prompt(sessionId, "ROLE-top");
      for (const n of [1, 2])
        await world.ok([
          "approve",
          (await client.nth("approval.requested", n)).id,
          "--scope",
          scope,
        ]);
      await client.nth("turn.completed");
      expect(hostsAsked({ client })).to.deep.equal([[A], [B]]);

      const later = async () =>
        (await world.exec(["ROLE-later"])).of("approval.requested").flatMap(({ hosts }) => hosts);
      expect(await later()).to.deep.equal(scope === "always" ? [] : [A, B]);
      if (scope !== "always") return;
      const rules = await world.json(["rules", "list"]);
      expect(rules.map(({ tool, pattern, folder }) => [tool, pattern, folder])).to.deep.equal(
        [A, B].map((host) => ["network", host, world.cwd]),
      );
      await world.ok(["rules", "remove", rules[0].id]);
      expect(await later()).to.deep.equal([A]);
    });
  }

  it("name the setting when nobody can answer, and it works", async () => {
    const world = await createWorld({ script: inOrder(naming([A]), say("refused"), naming([A])) });
    const { code, err } = await world.run(["exec", "go"]);
    expect(code).to.equal(3);
    world.configure(`${/the setting (.*?\])/.exec(err)[1]}\n`);
    await world.ok(["exec", "go"]);
  });

  describe("show the host, and what always keeps,", () => {
    const always = `Always let commands reach ${A}, in this project`;
    const script = () => inOrder(naming([A]));

    it("in the terminal UI and the inbox", async () => {
      const { w, tui } = await startTui({ script: script() });
      tui.send("go");
      await tui.shows(`It asks to reach ${A}`, always);
      const { id, text } = await until(async () => (await w.json(["inbox"]))[0], "the approval");
      expect(text).to.equal(`bash, reaching ${A}: true`);
      expect((await w.run(["inbox", id])).err).to.include(`--scope always  ${always}`);
    });

    it("at the prompt of exec", async () => {
      const world = await createWorld({ script: script() });
      const screen = openScreen(world, ["exec", "go"]);
      await screen.shows(`It asks to reach ${A}`, `a  ${always}`, "Allow?");
      screen.type("a\r");
      expect(await screen.exited).to.equal(0);
      expect(await world.ok(["rules", "list"])).to.include(A);
    });

    it("in an editor", async () => {
      const asked = [];
      const editor = await openEditor(await createWorld({ script: script() }), {
        permit: (request) => (asked.push(request.params), choose("once")()),
      });
      await editor.prompt(await editor.open(), "go");
      expect(JSON.stringify(asked)).to.include(`It asks to reach ${A}`).and.include(always);
    });
  });
});
