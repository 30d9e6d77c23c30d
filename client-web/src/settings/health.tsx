import { type Result, confirm, withSlashCommands } from "#protocol/core";
import { texts } from "#protocol/messages/app/settings/health";
import { sizeText } from "#protocol/text/sizes";
import { Loaded, useRequest } from "../app/index.ts";
import { Badge, Button, List, Menu, Section } from "../ui/index.ts";
import { useSettings } from "./context.ts";
import { Item } from "./parts.tsx";

const DAY_MS = 86_400_000;
const tones = { ok: "success", warning: "warning", failed: "danger" } as const;

/** What needs attention comes first. */
const byUrgency = (checks: Result<"doctor/run">["checks"]) =>
  checks.toSorted((a, b) => Number(a.status === "ok") - Number(b.status === "ok"));

export function Checks() {
  const { client, folderParams } = useSettings();
  const request = useRequest(() => client.persist("doctor/run", folderParams), [folderParams.cwd]);
  return (
    <Section
      title={texts.checks()}
      hint={texts.checksHint()}
      actions={
        <Button icon="refresh" onClick={request.reload}>
          {texts.again()}
        </Button>
      }
    >
      <Loaded request={request}>
        {({ checks }) => (
          <List boxed>
            {byUrgency(checks).map(({ name, status, detail, fix }, index) => (
              <Item
                key={index}
                name={name}
                detail={detail}
                actions={<Badge tone={tones[status]}>{texts[status]()}</Badge>}
              >
                {fix && <p class="small verbatim">{withSlashCommands(fix)}</p>}
              </Item>
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

const bytesOf = ({ pruned }: Result<"storage/prune">) =>
  pruned.reduce((sum, { bytes }) => sum + bytes, 0);

export function Storage() {
  const { app, client, config } = useSettings();
  const request = useRequest(
    () => client.persist("storage/usage", {}),
    [JSON.stringify(config.values.storage)],
  );
  async function prune(days: number) {
    const limit = { olderThanMs: days * DAY_MS };
    const bytes = bytesOf(await client.request("storage/prune", { ...limit, dryRun: true }));
    if (bytes === 0) return app.notify(texts.nothing());
    const title = texts.pruneTitle({ size: sizeText(bytes) });
    if (!(await confirm(app, { title, body: texts.pruneBody(), action: texts.prune() }))) return;
    const freed = bytesOf(await client.request("storage/prune", limit));
    app.notify(texts.pruned({ size: sizeText(freed) }));
    request.reload();
  }
  const ages = [30, 7, 1].map((days) => ({
    label: texts.olderThan({ days }),
    run: () => prune(days),
  }));
  return (
    <Section
      title={texts.storage()}
      hint={texts.storageHint()}
      actions={
        <Menu variant="secondary" label={texts.storage()} items={ages}>
          {texts.prune()}
        </Menu>
      }
    >
      <Loaded request={request}>
        {({ spaces }) => (
          <List boxed>
            {spaces.map(({ kind, description, bytes, capBytes }) => {
              const size = sizeText(bytes);
              const used = capBytes ? texts.ofCap({ size, cap: sizeText(capBytes) }) : size;
              const figure = <span class="muted small">{used}</span>;
              return <Item key={kind} name={kind} detail={description} actions={figure} />;
            })}
          </List>
        )}
      </Loaded>
    </Section>
  );
}
