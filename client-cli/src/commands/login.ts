import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { OrcaError } from "#protocol";
import { texts } from "#protocol/messages/cli/login";
import { keyStoreTexts } from "#protocol/messages/common/key-store";
import { command, toggle, word } from "../command.ts";
import { note, warn } from "../output.ts";

const MAX_INPUT_BYTES = 64 * 1024;

/** Readline edits the line as usual, and what it would echo goes nowhere. */
function askHidden(question: string): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write(question);
  return new Promise((resolve) => {
    let answer = "";
    lines.once("line", (line) => {
      answer = line;
      lines.close();
    });
    lines.once("SIGINT", () => process.kill(process.pid, "SIGINT"));
    lines.once("close", () => {
      process.stderr.write("\n");
      resolve(answer);
    });
  });
}

async function readPiped(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_INPUT_BYTES) throw new OrcaError(texts.tooLong());
  }
  return legacyHookDecode(Buffer.concat(chunks), "utf-8");
}

export const login = command({
  operands: { provider: word(texts.providerHelp) },
  flags: { remove: toggle(texts.removeHelp) },
  async run({ provider = "deepseek", remove }, context) {
    const { providers } = await context.request("auth/list", context.folderParams);
    const known = providers.find(({ name }) => name === provider);
    // The word is not repeated, because it may be the key itself.
    if (!known) {
      throw new OrcaError(
        texts.unknownProvider({ providers: providers.map(({ name }) => name).join(", ") }),
      );
    }
    const save = async (key?: string) => {
      const saved = await context.request("auth/save", { provider, key, env: context.sessionEnv });
      saved.warnings.forEach(warn);
      return saved;
    };
    if (remove) {
      if (known.saved) await save();
      return note(known.saved ? texts.removed({ provider }) : texts.notSaved({ provider }));
    }
    const key = await (process.stdin.isTTY
      ? askHidden(`${texts.prompt({ provider })} `)
      : readPiped());
    const { path, inKeyStore } = await save(key);
    note(
      inKeyStore ? keyStoreTexts.savedInKeyStore({ provider }) : texts.saved({ provider, path }),
    );
    if (known.overriddenBy) warn(texts.overridden({ variable: known.overriddenBy }));
  },
});
