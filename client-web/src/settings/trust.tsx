import { confirm } from "#protocol/core";
import { trustTexts as texts } from "#protocol/messages/app/settings/trust";
import { trustLevels } from "#protocol/messages/common/states/trust";
import { Loaded, folderName } from "../app/index.ts";
import { chooseTrust } from "../start/trust.tsx";
import { Badge, Button, List, Section } from "../ui/index.ts";
import { changing, useListing, useSettings } from "./context.ts";
import { Item, None } from "./parts.tsx";

export function TrustedFolders() {
  const { app, client, project } = useSettings();
  const request = useListing(() => client.persist("trust/list", {}), []);
  const here = useListing(
    async () => (project ? client.persist("trust/get", { cwd: project }) : undefined),
    [project],
  ).value;

  const trust = (cwd: string) => changing(chooseTrust(app, cwd));
  const distrust = (cwd: string) =>
    changing(client.request("trust/set", { cwd, level: "untrusted" }));
  async function forget(folder: string) {
    if (await confirm(app, { title: texts.forgetTitle({ folder }), action: texts.forget() }))
      await changing(client.request("trust/forget", { folder }));
  }

  const offer = here && !(here.level === "trusted" && here.confirmed) && (
    <Button onClick={() => trust(project)}>
      {texts.trustProject({ name: folderName(here.folder) })}
    </Button>
  );
  return (
    <Section title={texts.title()} hint={texts.hint()} actions={offer}>
      <Loaded request={request}>
        {({ folders }) =>
          folders.length === 0 ? (
            <None>{texts.none()}</None>
          ) : (
            <List boxed>
              {folders.map(({ folder, level }) => (
                <Item
                  key={folder}
                  name={folderName(folder)}
                  detail={folder}
                  badges={
                    <Badge tone={level === "trusted" ? "success" : "danger"}>
                      {trustLevels[level]()}
                    </Badge>
                  }
                  menu={[
                    level === "trusted"
                      ? { label: texts.distrust(), run: () => distrust(folder) }
                      : { label: texts.trust(), run: () => trust(folder) },
                    { label: texts.forget(), danger: true, run: () => forget(folder) },
                  ]}
                />
              ))}
            </List>
          )
        }
      </Loaded>
    </Section>
  );
}
