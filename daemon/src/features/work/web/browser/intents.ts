// What the policy is told about the places that a browser goes to.
import { fileURLToPath, pathToFileURL } from "node:url";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { against, isWithin, realPathOf } from "../../../../base/real-path.ts";
import type { Intent } from "../../../../policy/intent.ts";
import { expandHome, placesOf } from "../../../../policy/places.ts";
import { matchesWildcards } from "../../../../policy/rules.ts";
import type { Turn } from "../../../../turn/turn.ts";
import { hostOf, kindOfUrl, riskOf, webUrl } from "../addresses.ts";
import { localHosts } from "./chrome.ts";

export const isOnThisMachine = (url: URL): boolean =>
  url.protocol === "file:" || localHosts.some((host) => matchesWildcards(host, hostOf(url)));

/** A URL, `host:port`, or the path of a file. */
export function urlToOpen(text: string, turn: Turn): URL {
  if (/^file:/i.test(text)) return new URL(text);
  if (/^([\w.-]+:\d+|localhost)(\/|$)/.test(text)) return webUrl(`http://${text}`);
  if (/^[a-z][\w+.-]+:/i.test(text)) return webUrl(text);
  const [, path = text, route = ""] = /^(.+?\.html?)([?#].*)$/.exec(text) ?? [];
  return new URL(
    pathToFileURL(against(turn.cwd, expandHome(path, placesOf(turn).home))).href + route,
  );
}

export function visitIntent(url: URL, turn: Turn): Intent {
  if (url.protocol === "file:") {
    const path = realPathOf(fileURLToPath(url));
    const isInside = isWithin(path, placesOf(turn).workspace);
    const risk = isInside ? undefined : approvalMessages.outsideWorkspace({ path });
    return { action: "read", target: path, paths: [path], risk };
  }
  const target = url.href.replace(/#.*/, "");
  return isOnThisMachine(url)
    ? { action: "network", target, local: true }
    : { action: "network", target, risk: riskOf(url.hostname, kindOfUrl(url)) };
}
