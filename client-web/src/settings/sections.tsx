// What each section holds. The keys themselves, with their labels, come from the daemon.
import type { ComponentType } from "preact";
import { sectionWords } from "#protocol/messages/app/settings/words";
import { texts } from "#protocol/messages/app/settings";
import { sectionTitles } from "#protocol/messages/app/settings/sections";
import { Memory } from "../memory/memory.tsx";
import { themeActions } from "../shell/theme.tsx";
import { Empty, List, ListRow, Section, Segmented, useStore } from "../ui/index.ts";
import { Usage } from "../usage/usage.tsx";
import { Collection } from "./collection.tsx";
import { type Form, useSettings } from "./context.ts";
import { Checks, Storage } from "./health.tsx";
import { Problems } from "./parts.tsx";
import { type SectionName, sectionHref, sectionIcons, sectionNames } from "./places.ts";
import { Plugins } from "./plugins.tsx";
import { Providers } from "./providers.tsx";
import { Rules } from "./rules.tsx";
import { Servers } from "./servers.tsx";
import { Group } from "./setting.tsx";
import { Skills } from "./skills.tsx";
import { TrustedFolders } from "./trust.tsx";

function Appearance() {
  const { app } = useSettings();
  const { host } = app;
  useStore(app.saved("theme", "system"));
  if (host.ownsTheme) return null;
  const themes = themeActions(host);
  return (
    <Section title={texts.appearance()} hint={texts.appearanceHint()}>
      <Segmented
        label={texts.appearance()}
        value={themes.find(({ checked }) => checked)?.label ?? ""}
        options={themes.map(({ label }) => ({ label, value: label }))}
        onChange={(chosen) => themes.find(({ label }) => label === chosen)?.run()}
      />
    </Section>
  );
}

const Warnings = () => <Problems of={useSettings().config.warnings} />;
const SavedIn = () => <p class="faint small verbatim">{texts.savedIn(useSettings().config)}</p>;

/** A name is that of a group of keys, or of a collection. Those that none names are "advanced". */
const contents: Record<SectionName, (string | ComponentType)[]> = {
  general: [Warnings, Appearance, "sessions", "terminal", SavedIn],
  providers: [Providers, "providers", "keys"],
  models: ["model", "roles", "tiers", "supervisor", "context", "models"],
  permissions: ["mode", Rules, "sandbox", TrustedFolders],
  skills: [Skills],
  mcp: [Servers],
  plugins: [Plugins],
  memory: [Memory, "memory"],
  usage: [Usage, "budget"],
  health: [Checks, Storage, "storage"],
  advanced: [],
};

function partsOf(name: SectionName, { groups, collections }: Form) {
  if (name !== "advanced") return contents[name];
  const placed = new Set(["mcp_servers", ...Object.values(contents).flat()]);
  const all = [...groups.map((group) => group.name), ...collections.map(({ key }) => key)];
  return all.filter((each) => !placed.has(each));
}

export function SectionView({ name }: { name: SectionName }) {
  const { form } = useSettings();
  return (
    <>
      {partsOf(name, form).map((Part, index) => {
        if (typeof Part !== "string") return <Part key={index} />;
        const group = form.groups.find((each) => each.name === Part);
        const collection = form.collections.find(({ key }) => key === Part);
        return group ? (
          <Group key={index} {...group} />
        ) : (
          collection && <Collection key={index} of={collection} />
        );
      })}
    </>
  );
}

export function SearchResults({ search }: { search: string }) {
  const { form } = useSettings();
  const words = search.toLowerCase().split(/\s+/);
  const matches = (...parts: (string | undefined)[]) =>
    words.every((word) => parts.join(" ").toLowerCase().includes(word));
  const sections = sectionNames.filter((name) =>
    matches(sectionTitles[name](), sectionWords[name]()),
  );
  const collections = form.collections.filter(
    ({ key, title, help }) => key !== "mcp_servers" && matches(key, title, help),
  );
  const groups = form.groups
    .map((group) => ({
      ...group,
      fields: group.fields.filter(({ key, label, help }) => matches(key, label, help, group.title)),
    }))
    .filter(({ fields }) => fields.length > 0);
  if (sections.length + collections.length + groups.length === 0)
    return <Empty icon="search" title={texts.noMatch()} hint={texts.noMatchHint()} />;
  return (
    <>
      {sections.length > 0 && (
        <Section title={texts.results()}>
          <List boxed>
            {sections.map((name) => (
              <ListRow
                key={name}
                icon={sectionIcons[name]}
                title={sectionTitles[name]()}
                href={sectionHref(name)}
              />
            ))}
          </List>
        </Section>
      )}
      {collections.map((collection) => (
        <Collection key={collection.key} of={collection} />
      ))}
      {groups.map((group) => (
        <Group key={group.name} {...group} />
      ))}
    </>
  );
}
