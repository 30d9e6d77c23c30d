// An editor that runs `orca acp` through the official SDK's client.
import { Readable, Writable } from "node:stream";
import { spawn } from "node:child_process";
import { client, ndJsonStream } from "@agentclientprotocol/sdk";
import { orcaBin } from "./world.ts";

export const choose = (optionId) => () => ({ outcome: { outcome: "selected", optionId } });

/** `permit` and `elicit` answer the agent's requests, which `asked` records. */
export async function openEditor(world, { args = ["acp"], permit = choose("once"), elicit } = {}) {
  const child = spawn(orcaBin, args, {
    cwd: world.root,
    env: world.env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const updates = [];
  const asked = [];
  const recorded = (answer) => (request) => {
    asked.push(request.params);
    return answer(request);
  };
  const { agent } = client({ name: "test" })
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("session/request_permission", recorded(permit))
    .onRequest("elicitation/create", recorded(elicit))
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  const request = (method, params) => agent.request(method, params);
  const hello = await request("initialize", {
    protocolVersion: 1,
    clientCapabilities: elicit ? { elicitation: { form: {} } } : {},
  });
  const of = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  return {
    child,
    hello,
    updates,
    asked,
    request,
    of,
    text: (kind = "agent_message_chunk") =>
      of(kind)
        .map(({ content }) => content.text)
        .join(""),
    open: async (more = {}) =>
      (await request("session/new", { cwd: world.cwd, mcpServers: [], ...more })).sessionId,
    /** `prompt` is a text, or a list of content blocks. */
    prompt: (sessionId, prompt) =>
      request("session/prompt", {
        sessionId,
        prompt: Array.isArray(prompt) ? prompt : [{ type: "text", text: prompt }],
      }),
    cancel: (sessionId) => agent.notify("session/cancel", { sessionId }),
  };
}
