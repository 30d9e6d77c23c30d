import { useLayoutEffect, useState } from "preact/hooks";
import { texts } from "#protocol/messages/app/settings";
import { entryTexts } from "#protocol/messages/app/settings/entry";
import { sectionTitles } from "#protocol/messages/app/settings/sections";
import { Screen, folderName, hrefOf, useApp, useRoute } from "../app/index.ts";
import type { App } from "../app/index.ts";
import {
  Boundary,
  Button,
  Failed,
  Icon,
  List,
  ListRow,
  Loading,
  Select,
  TextField,
  isNarrow,
  pick,
  useStore,
} from "../ui/index.ts";
import { listChanges, returns } from "../work/live.ts";
import { SettingsContext, announceChange, useListing } from "./context.ts";
import { type SectionName, sectionHref, sectionIcons, sectionNames } from "./places.ts";
import { SearchResults, SectionView } from "./sections.tsx";
import "./settings.css";

async function pickProject({ client }: App, current: string) {
  const { projects } = await client.persist("project/list", {});
  const paths = new Set([current, ...projects.map(({ path }) => path)].filter(Boolean));
  const offers = [
    ...[...paths].map((path) => ({ label: folderName(path), detail: path, value: path })),
    { label: texts.noProject(), detail: texts.noProjectDetail(), value: "" },
  ];
  return pick({
    title: texts.project(),
    placeholder: texts.projectHint(),
    offers: offers.map((offer) => ({ ...offer, checked: offer.value === current })),
    fromQuery: (path) => ({ label: path, detail: texts.useFolder(), value: path }),
  });
}

function Navigation({ shown, search }: { shown: SectionName; search: string }) {
  const app = useApp();
  const isSelect = useStore(isNarrow);
  const find = (words: string) =>
    app.go(hrefOf(["settings", shown], { search: words || undefined }), { replace: true });
  return (
    <nav class="settings-nav" aria-label={texts.sections()}>
      <TextField
        type="search"
        label={texts.search()}
        hideLabel
        placeholder={texts.search()}
        value={search}
        onInput={find}
      />
      {isSelect ? (
        <Select
          label={texts.section()}
          hideLabel
          value={shown}
          options={sectionNames.map((value) => ({ value, label: sectionTitles[value]() }))}
          onChange={(name) => app.go(sectionHref(name))}
        />
      ) : (
        <List>
          {sectionNames.map((name) => (
            <ListRow
              key={name}
              icon={sectionIcons[name]}
              title={sectionTitles[name]()}
              href={sectionHref(name)}
              current={name === shown && !search}
            />
          ))}
        </List>
      )}
    </nav>
  );
}

/** The daemon tells of its own files. Those of a project are read again when the user comes back. */
function useChangesElsewhere({ client }: App): void {
  useLayoutEffect(() => {
    const stops = [listChanges(client, "config"), returns].map((listen) => listen(announceChange));
    return () => stops.forEach((stop) => stop());
  }, []);
}

export function SettingsScreen() {
  const app = useApp();
  const { client } = app;
  const { path, query } = useRoute();
  const { search = "" } = query;
  const shown = sectionNames.find((name) => name === path[1]) ?? "general";
  const [project, setProject] = useState(app.folderParams.cwd);
  useChangesElsewhere(app);
  const { value, error, reload } = useListing(async () => {
    const form = await client.persist("config/schema", {});
    const folderParams = { cwd: project || form.home, env: app.env };
    return {
      app,
      client,
      project,
      folderParams,
      form,
      config: await client.persist("config/read", { ...folderParams, watch: true }),
    };
  }, [project]);

  const name = project ? folderName(project) : texts.noProject();
  const chooser = (
    <Button
      variant="ghost"
      icon="folder"
      class="settings-project"
      aria-haspopup="dialog"
      aria-label={texts.projectNamed({ name })}
      title={project}
      onClick={async () => setProject((await pickProject(app, project)) ?? project)}
    >
      <span class="truncate">{name}</span>
      <Icon name="chevronDown" size={14} />
    </Button>
  );
  return (
    <Screen title={entryTexts.title()} actions={chooser} fill>
      <div class="settings">
        <Navigation shown={shown} search={search} />
        <div key={search ? "" : shown} class="screen-scroller" tabIndex={0}>
          <div class="screen-column stack">
            {error ? (
              <Failed error={error} onRetry={reload}>
                {project && <Button onClick={() => setProject("")}>{texts.noProject()}</Button>}
              </Failed>
            ) : value ? (
              <SettingsContext.Provider value={value}>
                <Boundary>
                  {search.trim() ? <SearchResults search={search} /> : <SectionView name={shown} />}
                </Boundary>
              </SettingsContext.Provider>
            ) : (
              <Loading />
            )}
          </div>
        </div>
      </div>
    </Screen>
  );
}
