import { cost, percent, relativeTo, tokens } from "#protocol/core";
import { texts } from "#protocol/messages/app/details";
import { amounts } from "#protocol/messages/common/amounts";
import { heads } from "#protocol/messages/common/heads";
import { Loaded, useRequest, useSession, useSessionEvent } from "../app/index.ts";
import { Facts, List, ListRow, Section } from "../ui/index.ts";
import "./details.css";

function Instructions() {
  const { app, client, session, sessionId } = useSession();
  const request = useRequest(
    () => client.persist("instructions/list", { ...app.folderParams, sessionId }),
    [sessionId],
  );
  useSessionEvent(["instructions.loaded"], request.reload);
  return (
    <Loaded request={request}>
      {({ files }) =>
        files.length === 0 ? (
          <p class="muted">{texts.noInstructions()}</p>
        ) : (
          <List boxed>
            {files.map(({ path }) => (
              <ListRow key={path} icon="file" title={relativeTo(session.state.cwd, path)} />
            ))}
          </List>
        )
      }
    </Loaded>
  );
}

export function Details() {
  const { id, cwd, settings, usage, context } = useSession().session.state;
  const used =
    context &&
    amounts.tokensOf({ used: tokens(context.usedTokens), limit: tokens(context.limitTokens) });
  return (
    <div class="details stack">
      <Section title={heads.session()}>
        <Facts
          facts={[
            [heads.folder(), cwd],
            [heads.model(), settings.model],
            [heads.mode(), settings.mode],
            [texts.id(), <code>{id}</code>],
          ]}
        />
      </Section>
      <Section title={texts.usage()}>
        <Facts
          facts={[
            [heads.context(), used ?? tokens(0)],
            [texts.input(), tokens(usage.inputTokens)],
            [texts.cached(), percent(usage.cacheTokens, usage.inputTokens)],
            [texts.output(), tokens(usage.outputTokens)],
            [texts.cost(), cost(usage)],
          ]}
        />
      </Section>
      <Section title={heads.instructions()}>
        <Instructions />
      </Section>
    </div>
  );
}
