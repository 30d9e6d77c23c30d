import Type from "typebox";
import { flag, method, optional, text } from "../schema.ts";
import { Environment } from "../shapes.ts";

const session = { sessionId: text(), env: optional(Environment) };
const question = Type.String({ minLength: 1, maxLength: 100_000 });

export const asideMethods = {
  "side/ask": method(
    "Answers a question beside the conversation, which it reads and leaves as it is. A turn may be running.",
    {
      ...session,
      question,
      earlier: optional(
        Type.Array(Type.Object({ question, answer: text() }), {
          maxItems: 20,
          description: "The side conversation so far, which the daemon does not keep",
        }),
      ),
      streamId: optional(text("Of your choice. With it, the answer also comes as `side/delta`")),
    },
    Type.Object({ answer: text() }),
  ),
  "recap/write": method(
    "Sums up where the session stands, as a `recap.written` event.",
    {
      ...session,
      ifDue: optional(flag("Only after a quiet spell, and only once for the last turn")),
    },
    Type.Object({ text: optional(text("Absent when none was due")) }),
  ),
};
