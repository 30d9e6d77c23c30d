// The hosts of the git remotes that the user set.
import { kindOfKey } from "../../../base/git-config.ts";
import { getOrCreate } from "../../../base/maps.ts";
import { isWithin } from "../../../base/real-path.ts";
import { wasAdded } from "../../../policy/guarded/added-remotes.ts";
import { acceptedSurvey } from "../../../policy/guarded/index.ts";
import type { FoundSetting, Survey } from "../../../policy/guarded/survey.ts";
import { type WorkspaceSetup, placesOf } from "../../../policy/places.ts";
import { type Host, hostOfUrl, hostText } from "../../../base/hosts.ts";

const urlKey = /^(remote\.\*\.(push)?url|submodule\.\*\.url)$/;
const known = new WeakMap<Survey, Host[]>();

/** As in git, the longest `insteadOf` that begins the address replaces that part. */
function rewritten(url: string, settings: FoundSetting[]): string {
  const [rule] = settings
    .filter((each) => kindOfKey(each) === "url.*.insteadof" && url.startsWith(each.value ?? "\0"))
    .sort((a, b) => (b.value?.length ?? 0) - (a.value?.length ?? 0));
  return rule ? rule.subsection + url.slice(rule.value?.length) : url;
}

function hostsIn({ commonDir, repositories, userSettings }: Survey, orcaHome: string): Host[] {
  const hosts = new Map<string, Host>();
  for (const [gitDir, settings] of repositories) {
    // Its submodules' git folders lie within it.
    if (!commonDir || !isWithin(gitDir, commonDir)) continue;
    for (const setting of settings) {
      const { file, value: url } = setting;
      if (!url || !urlKey.test(kindOfKey(setting)) || wasAdded(orcaHome, file, url)) continue;
      const address = rewritten(url, [...userSettings, ...settings]);
      const host = /^(https?|git):\/\//.test(address) && hostOfUrl(address);
      // A star would read as a pattern.
      if (host && !host.name.includes("*")) hosts.set(hostText(host), host);
    }
  }
  return [...hosts.values()];
}

export async function listedRemotes(setup: WorkspaceSetup): Promise<Host[]> {
  const survey = acceptedSurvey(placesOf(setup), setup.env);
  return getOrCreate(known, survey, () => hostsIn(survey, setup.config.home));
}
