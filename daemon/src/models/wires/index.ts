import { OrcaError } from "#protocol";
import type { Provider } from "../endpoint.ts";
import { chat } from "./chat.ts";
import type { Wire } from "./wire.ts";

export function wireOf({ api }: Provider): Wire {
  if (api !== "chat") throw new OrcaError(`This build cannot speak the ${api} API.`);
  return chat;
}
