import { typedTextOf } from "#protocol";
import type { Turn } from "./turn.ts";

/** The user's own words in a prompt. Context, and prompts that Orca wrote, cannot mention anything. */
export const typedText = ({ input, source }: Turn): string =>
  source === undefined ? typedTextOf(input) : "";
