// `/mcp__server__prompt ARGS` as a prompt. The daemon expands it, so it works from every client.
import type { Prompt } from "@modelcontextprotocol/sdk/types.js";
import { OrcaError } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { cutMiddle } from "../../../base/text.ts";
import { typedText } from "../../../turn/prompt.ts";
import type { Turn } from "../../../turn/turn.ts";
import { type Attached, request } from "./attached.ts";
import { contentOfPrompt, stored } from "./content.ts";

const MAX_PROMPT_BYTES = 200_000;
const commandPattern = /^\/(mcp__[\w-]+)(?:\s+([^]*))?$/;
const wordPattern = /([\w.-]+=)?(?:"([^"]*)"|'([^']*)'|(\S+))/g;

export const usageOf = ({ arguments: declared = [] }: Prompt): string =>
  declared.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(" ");

/** Words fill the arguments in order, or by `name=`. The last argument takes all that is left. */
function argumentsOf(prompt: Prompt, line: string): Record<string, string> {
  const names = (prompt.arguments ?? []).map(({ name }) => name);
  const values = new Map<string, string>();
  const unnamed: { value: string; start: number; end: number }[] = [];
  for (const match of line.matchAll(wordPattern)) {
    const [whole, key = "", double, single, bare = ""] = match;
    const value = double ?? single ?? bare;
    if (names.includes(key.slice(0, -1))) values.set(key.slice(0, -1), value);
    else unnamed.push({ value: key + value, start: match.index, end: match.index + whole.length });
  }
  const open = names.filter((name) => !values.has(name));
  for (const [index, name] of open.entries()) {
    const word = unnamed[index];
    const takesRest = index === open.length - 1 && unnamed.length > open.length;
    if (word)
      values.set(name, takesRest ? line.slice(word.start, unnamed.at(-1)?.end) : word.value);
  }
  return Object.fromEntries(values);
}

export async function expandPromptCommand(turn: Turn, servers: Attached[]): Promise<void> {
  const [, command, line = ""] = commandPattern.exec(typedText(turn).trimEnd()) ?? [];
  if (!command) return;
  const attached = servers.find(({ prefix }) => command.startsWith(prefix));
  if (!attached) throw new OrcaError(mcpMessages.noPromptServer({ command }));
  const { prompts } = await request(attached, turn, async ({ catalog }) => catalog);
  const prompt = prompts.find(({ fullName }) => fullName === command);
  if (!prompt) {
    const known = prompts.map(({ fullName }) => `/${fullName}`).join(", ") || "none";
    throw new OrcaError(mcpMessages.noSuchPrompt({ command, known }));
  }
  const args = argumentsOf(prompt, line);
  if (prompt.arguments?.some(({ name, required }) => required && !Object.hasOwn(args, name)))
    throw new OrcaError(mcpMessages.promptUsage({ command, usage: usageOf(prompt) }));
  const { messages } = await request(attached, turn, (connection, caller) =>
    connection.getPrompt(prompt.name, args, caller),
  );
  const { output, images } = await stored(contentOfPrompt(messages), turn);
  const body = cutMiddle(turn.secrets.mask(output), MAX_PROMPT_BYTES);
  turn.note("mcp-prompt", `The user runs /${command}. It stands for this prompt:\n${body}`, {
    images,
  });
}
