import Type, { type Static } from "typebox";
import { count, flag, method, oneOf, optional, text, worded } from "../schema.ts";

const PrunableKind = oneOf("snapshots", "mirrors", "output", "logs", "images");
export type PrunableKind = Static<typeof PrunableKind>;

export const storageMethods = {
  "storage/usage": method(
    "What takes space in the Orca home.",
    {},
    Type.Object({
      spaces: Type.Array(
        Type.Object({
          kind: text(),
          ...worded({ description: text() }),
          path: text(),
          bytes: count(),
          capBytes: optional(count("Past it, the oldest go by themselves")),
        }),
      ),
    }),
  ),
  "storage/prune": method(
    "Removes the oldest files. It never removes a conversation, or what running work needs.",
    {
      kinds: optional(Type.Array(PrunableKind, { description: "By default, all but `images`" })),
      olderThanMs: optional(count()),
      maxBytes: optional(count("What those kinds may take together afterwards")),
      dryRun: optional(flag()),
    },
    Type.Object({
      pruned: Type.Array(Type.Object({ kind: text(), items: count(), bytes: count() })),
    }),
  ),
};
