import type { Provider } from "../endpoint.ts";
import { anthropic } from "./anthropic.ts";
import { chat } from "./chat.ts";
import { gemini } from "./gemini.ts";
import { responses } from "./responses.ts";
import type { Wire } from "./wire.ts";

export const wires: Record<Provider["api"], Wire> = { chat, responses, anthropic, gemini };
