import { readHistory } from "#protocol/core";
import { toJson, toMarkdown } from "#protocol/text/export";
import type { App } from "../app/index.ts";

const MAX_NAME_LENGTH = 60;
const formats = {
  md: { write: toMarkdown, type: "text/markdown" },
  json: { write: toJson, type: "application/json" },
};

/** Saves what `orca sessions export` prints, in a file that is named after the title. */
export async function download({ client, host }: App, id: string, format: keyof typeof formats) {
  const session = await client.persist("session/find", { id });
  const { write, type } = formats[format];
  const content = new Blob([write(session, await readHistory(client, id)), "\n"], { type });
  const words = session.title.slice(0, MAX_NAME_LENGTH).match(/[\p{L}\p{M}\p{N}]+/gu);
  host.saveFile(`${words?.join("-").toLowerCase() ?? id}.${format}`, content);
}
