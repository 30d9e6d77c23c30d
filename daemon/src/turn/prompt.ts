import { textOfInput } from "#protocol";
import type { Turn } from "./turn.ts";

/** The user's own words in a prompt. Piped text, and prompts that Orca wrote, cannot mention anything. */
export const typedText = ({ input, source }: Turn): string =>
  source === undefined ? (textOfInput(input).split("\n\n<stdin>\n", 1)[0] ?? "") : "";
