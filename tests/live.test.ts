// Spends a little real money, so it runs only when ORCA_LIVE_MODELS names the models to try.
import { expect } from "chai";
import { picture } from "./support/pictures.ts";
import { createWorld } from "./support/world.ts";

const models = process.env.ORCA_LIVE_MODELS?.split(",") ?? [];
const passedOn = /_API_KEY$|_PROXY$|^SSL_CERT_|^NODE_EXTRA_CA_CERTS$/i;

async function liveWorld(files) {
  const w = await createWorld({ files, config: 'auto_memory = false\nreasoning_effort = "low"' });
  delete w.env.ORCA_BASE_URL;
  delete w.env.DEEPSEEK_API_KEY;
  for (const [name, value] of Object.entries(process.env))
    if (passedOn.test(name)) w.env[name] = value;
  return w;
}

for (const model of models) {
  describe(`${model}, live`, function () {
    this.timeout(600_000);
    const run = ["exec", "-m", model, "--max-turns", "12"];

    it("reads and edits a file, and goes on after a restart", async () => {
      const w = await liveWorld({ "word.txt": "marmalade\n" });
      await w.ok([...run, "Read word.txt, then make its word upper case."]);
      expect(w.read("word.txt").trim()).to.equal("MARMALADE");
      await w.ok(["daemon", "stop"]);
      expect(await w.ok([...run, "--continue", "Which word was it?"])).to.match(/marmalade/i);
    });

    it("sees an image, if it is known to", async function () {
      const w = await liveWorld({ "flag.png": await picture() });
      const { out, err } = await w.run([...run, "--image", "flag.png", "Name its two colours."]);
      if (err.includes("not known to see images")) this.skip();
      expect(out).to.match(/red/i).and.to.match(/blue/i);
    });
  });
}
