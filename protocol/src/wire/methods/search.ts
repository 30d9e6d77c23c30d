import Type, { type Static } from "typebox";
import { count, method, oneOf, optional, text } from "../schema.ts";
import { SessionSummary } from "../shapes.ts";

const SearchHit = Type.Object({
  sessionId: text(),
  session: SessionSummary,
  role: oneOf("title", "user", "assistant", "tool"),
  snippet: text(),
  seq: count("Of the event that the snippet is from"),
  at: count(),
  score: Type.Number(),
});
export type SearchHit = Static<typeof SearchHit>;

export const searchMethods = {
  "session/search": method(
    "The sessions that have a turn with all of these words, best first. The last may be a prefix.",
    {
      query: Type.String({ maxLength: 1000 }),
      cwd: optional(text("Only the sessions of this folder's workspace")),
      limit: optional(Type.Integer({ minimum: 1, maximum: 100, default: 20 })),
    },
    Type.Object({ hits: Type.Array(SearchHit) }),
  ),
};
