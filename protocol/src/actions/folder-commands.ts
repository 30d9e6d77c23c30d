// The slash commands that come and go: skills, MCP prompts and saved workflows.
import { texts } from "../messages/common/actions.ts";
import { OrcaError, messageOf } from "../wire/errors.ts";
import { type ActionContext, send } from "./context.ts";

const JSON_EXAMPLE = '{"topic": "x"}';

function argumentsOf(text: string): unknown {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch (error) {
    throw new OrcaError(
      texts.workflowArguments({ example: JSON_EXAMPLE, cause: messageOf(error) }),
    );
  }
}

export async function runWorkflow(
  { app, client, sessionId }: ActionContext,
  name: string,
  text: string,
) {
  const args = argumentsOf(text);
  await client.request("workflow/run", { sessionId, name, args, report: true, env: app.env });
  app.notify(texts.workflowStarted({ name }));
}

export async function folderCommands({ app, client, sessionId }: ActionContext) {
  const { commands } = await client.persist("command/list", {
    ...app.folderParams,
    sessionId,
    start: true,
  });
  return commands.map(({ name, takes, description, prompt, workflow }) => ({
    name,
    takes,
    description,
    run: (context: ActionContext, argument: string) =>
      workflow
        ? runWorkflow(context, workflow, argument)
        : send(context, `${prompt} ${argument}`.trimEnd()),
  }));
}
