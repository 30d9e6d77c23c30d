import { expect } from "chai";
import { Commands } from "../actions/commands.ts";
import { goalLooks } from "../actions/goal.ts";
import { fullAccessWarning, modeChoices } from "../actions/modes.ts";
import { forkTitle } from "../actions/sessions.ts";
import { toolTitle } from "../view/calls.ts";
import { catalogue, setLanguage } from "./message.ts";

describe("the client core in another language", () => {
  afterEach(() => setLanguage("en", {}));

  it("words its tables when they are read", () => {
    const commands = new Commands([]);
    const marked = [...catalogue].map(([id, english]) => [id, `訳 ${english}`] as const);
    setLanguage("ja", Object.fromEntries(marked));
    const shown = [
      ...commands.known.map(({ description }) => description),
      commands.named("fork")?.takes,
      ...modeChoices.map(({ detail }) => detail),
      ...Object.values(goalLooks).map(([label]) => label),
      fullAccessWarning.body,
      toolTitle("read_file"),
    ];
    for (const text of shown) expect(text).to.match(/^訳 /);
  });

  it("marks a fork's title once, wherever the mark stands", () => {
    const twice = (title: string) => forkTitle({ title: forkTitle({ title }) });
    expect(twice("Parser")).to.equal("Parser (fork)");
    setLanguage("tr", { "common.actions.forkTitle": "Çatal: {title}" });
    expect(twice("Parser")).to.equal("Çatal: Parser");
  });
});
