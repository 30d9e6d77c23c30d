import { expect } from "chai";
import { catalogue, defineMessages, defineTexts, setLanguage, translate } from "./message.ts";

describe("a message", () => {
  const entries = {
    undone: "Undid {count, plural, one {# file} other {# files}} in <{folder}>",
    failed: "It didn't work: {cause}",
    busy: "it is busy",
  } as const;
  const [texts, messages] = [defineTexts("sample", entries), defineMessages("sample", entries)];
  afterEach(() => setLanguage("en", {}));
  after(() => Object.keys(entries).forEach((key) => catalogue.delete(`sample.${key}`)));

  it("fills in its values, which stay text", () => {
    expect(texts.undone({ count: 1, folder: "{count}'s" })).to.equal("Undid 1 file in <{count}'s>");
    expect(texts.undone({ count: 1200, folder: "" })).to.equal("Undid 1200 files in <>");
  });

  it("follows the plural rules of its translation, and is English without one", () => {
    setLanguage("pt", { "sample.undone": "{count, plural, one {# arquivo} other {# arquivos}}" });
    expect(texts.undone({ count: 0, folder: "a" })).to.equal("0 arquivo");
    expect(texts.busy()).to.equal("it is busy");
  });

  it("is translated from its wording, with the messages inside it, or not at all", () => {
    const { text, wording } = messages.failed({ cause: messages.busy() });
    expect(text).to.equal("It didn't work: it is busy");
    const sent = JSON.parse(JSON.stringify(wording));
    setLanguage("es", { "sample.failed": "Falló: {cause}" });
    expect(translate(sent)).to.equal(undefined);
    setLanguage("es", { "sample.failed": "Falló: {cause}", "sample.busy": "está ocupado" });
    expect(translate(sent)).to.equal("Falló: está ocupado");
    expect(translate({ id: "sample.failed", values: { reason: "older" } })).to.equal(undefined);
  });
});
