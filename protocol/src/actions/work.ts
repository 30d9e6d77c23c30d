// The slash commands that are one request or one prompt.
import { texts } from "../messages/common/actions.ts";
import { OrcaError } from "../wire/errors.ts";
import { type ActionContext, send } from "./context.ts";

// untranslated: for the model.
const INIT_PROMPT =
  "Study this project and write its AGENTS.md, or improve the one that it has. " +
  "Keep it short, and keep to what the code does not make obvious: how to build, lint and run one test, " +
  "how the parts fit together, and the conventions. Name only commands that you have checked.";

export const writeInstructions = (context: ActionContext) => send(context, INIT_PROMPT);

export const interruptTurn = ({ client, sessionId }: ActionContext) =>
  client.request("turn/interrupt", { sessionId });

export const compact = ({ app, client, sessionId }: ActionContext, focus: string) =>
  client.request("session/compact", { sessionId, focus, env: app.env });

export async function writeRecap({ app, client, session, sessionId }: ActionContext) {
  session.showLatest();
  await app.waitFor(
    texts.writingRecap(),
    client.request("recap/write", { sessionId, env: app.env }),
  );
}

export async function review({ app, client, sessionId }: ActionContext, focus: string) {
  await client.request("subagent/review", { sessionId, focus: focus || undefined, env: app.env });
  app.notify(texts.reviewBegun());
}

export async function explore({ app, client, sessionId }: ActionContext, question: string) {
  await client.request("subagent/explore", { sessionId, question, env: app.env });
  app.notify(texts.exploring());
}

export async function supervise({ app, client, sessionId }: ActionContext, supervisor: string) {
  await client.request("session/update", { sessionId, supervisor });
  app.notify(
    supervisor === "off" ? texts.supervisorOff() : texts.supervises({ model: supervisor }),
  );
}

export async function remember({ app, client }: ActionContext, argument: string) {
  const [prefix = "", named] = /^(user|project):/i.exec(argument) ?? [];
  const { fact } = await client.request("memory/add", {
    ...app.folderParams,
    text: argument.slice(prefix.length),
    scope: named?.toLowerCase() === "user" ? "user" : "project",
  });
  app.notify(fact.scope === "user" ? texts.rememberedForUser() : texts.rememberedForProject());
}

export async function useSkill(context: ActionContext, argument: string) {
  const [id = ""] = argument.split(/\s/, 1);
  const { skills } = await context.client.request("skills/list", context.app.folderParams);
  if (!skills.some((skill) => skill.id === id && skill.enabled))
    throw new OrcaError(texts.noSuchSkill({ id }));
  await send(context, `$${argument}`);
}
