import { expect } from "chai";
import { OrcaError, catalogue, setLanguage } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";
import { translateIn } from "#protocol/wire/wordings";
import { edited, englishOf, joined, phraseFrom, phraseOf } from "./phrases.ts";
import { withWordings } from "./wordings.ts";

const hide = (secret: string) => (text: string) => text.replaceAll(secret, "***");

/** What a client in a language of capitals makes of `value`. */
function received(value: object): unknown {
  const sent: unknown = JSON.parse(JSON.stringify(withWordings(value)));
  const inCapitals = (english: string) =>
    english.replaceAll(/(?<=^|\})[^{]+/g, (words) => words.toUpperCase());
  setLanguage(
    "qaa",
    Object.fromEntries([...catalogue].map(([id, each]) => [id, inCapitals(each)])),
  );
  translateIn(sent);
  setLanguage("en", {});
  return sent;
}

describe("a phrase", () => {
  const missing = (name: string) => fileMessages.folderMissing({ path: name });

  it("keeps its wording when it is thrown, wrapped and joined", () => {
    const cause = phraseOf(new OrcaError(fileMessages.notRegular()));
    const message = joined([
      fileMessages.notAttached({ name: "a", cause }),
      "",
      "EIO",
      missing("b"),
    ]);
    expect(englishOf(message)).to.equal(
      "a was not attached: it is not a regular file EIO The folder b does not exist.",
    );
    expect(received({ message })).to.include({
      message: "a WAS NOT ATTACHED: IT IS NOT A REGULAR FILE EIO THE FOLDER b DOES NOT EXIST.",
    });
  });

  it("is translated in a list and at any level, beside text that has no wording", () => {
    const result = { checks: [{ problems: ["git failed", missing("a")] }] };
    expect(received(result))
      .to.have.nested.property("checks[0].problems")
      .that.deep.equals(["git failed", "THE FOLDER a DOES NOT EXIST."]);
  });

  it("is masked in every value, however deep", () => {
    const message = edited(
      fileMessages.notAttached({ name: "hunter2", cause: missing("x-hunter2") }),
      hide("hunter2"),
    );
    expect(JSON.stringify(message)).not.to.include("hunter2");
    expect(received({ message })).to.include({
      message: "*** WAS NOT ATTACHED: THE FOLDER x-*** DOES NOT EXIST.",
    });
  });

  it("loses its wording when a secret shows only in the whole text", () => {
    expect(edited(joined(["hunter", "two"]), hide("hunter two"))).to.equal("***");
  });

  it("loses a wording that an older release stored with other placeholders", () => {
    const stored = phraseFrom("No a.", { id: missing("").wording.id, values: { older: "a" } });
    expect(edited(stored, hide("a"))).to.equal("No ***.");
  });

  it("leaves a value without messages as it is, even one that imitates wordings", () => {
    const values = { name: "a", wordings: { name: { id: 1, values: null }, other: [null] } };
    expect(withWordings(values)).to.equal(values);
    expect(received(values)).to.deep.equal(values);
  });
});
