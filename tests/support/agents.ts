// Scripts for a tree of agents. Each conversation is known by the latest ROLE-word in its prompts.
import { say } from "./script.ts";

export const roleOf = ({ said }) =>
  said
    .filter((text) => !text.startsWith("<orca"))
    .join("\n")
    .match(/ROLE-\w+/g)
    ?.at(-1)
    .slice("ROLE-".length);

/** One `subagent` call, for a child in this role. */
export const child = (role, more = {}) => ({
  name: "subagent",
  args: { description: role, prompt: `ROLE-${role}`, ...more },
});
export const delegate = (...calls) => ({ calls });

/** The replies that a conversation has given since its latest prompt. */
export function repliesIn({ body: { messages } }) {
  const isPrompt = ({ role, content }) => role === "user" && !content.startsWith("<orca");
  return messages.slice(messages.findLastIndex(isPrompt)).filter(({ role }) => role === "assistant")
    .length;
}

/**
 * Each role gives its replies in order, then says "ROLE done". A role that ends in digits falls
 * back on the replies of the role without them. It keeps no state, so a request may be sent again.
 */
export const byRole = (roles) => (request) => {
  const role = roleOf(request);
  const reply = (roles[role] ?? roles[role.replace(/\d+$/, "")] ?? [])[repliesIn(request)];
  return typeof reply === "function" ? reply(request, role) : (reply ?? say(`${role} done`));
};

export const requestsOf = (w, role) => w.steps().filter((request) => roleOf(request) === role);

export const continuationIn = ({ results }) =>
  [...results.join("\n").matchAll(/continuation_id: (\S+)/g)].at(-1)[1];
