import type { Install } from "#protocol";
import type { Feature } from "../../../session/feature.ts";
import { fetchTool } from "./fetch.ts";
import { engineOf, searchTool } from "./search.ts";

/** Fetching pages and searching. */
export function web(install: Install): Feature {
  const fetch = fetchTool(install);
  return { tools: (turn) => [fetch, ...(engineOf(turn) ? [searchTool] : [])] };
}
