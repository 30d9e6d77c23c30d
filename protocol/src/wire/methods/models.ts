import Type from "typebox";
import { count, flag, method, optional, text, worded } from "../schema.ts";
import { ImageId, Usage } from "../shapes.ts";
import { folderParams } from "./folder-params.ts";

const ListedModel = Type.Object({
  name: text("As `model` settings take it"),
  contextWindow: count(),
  supportsImages: flag(),
  price: optional(
    Type.Object(
      { input: Type.Number(), cacheHit: Type.Number(), output: Type.Number() },
      { description: "US dollars per million tokens, at this hour" },
    ),
  ),
});

const ListedProvider = Type.Object({
  name: text(),
  keyVariable: optional(text("Absent when the provider takes no key")),
  hasKey: flag(),
  models: optional(
    Type.Array(ListedModel, { description: "Present if it was asked, and answered" }),
  ),
  ...worded({ error: optional(text("Why it gave no list")) }),
});

const UsageRows = Type.Array(
  Type.Object({ role: text(), model: text(), requests: count(), usage: Usage }),
);

export const modelMethods = {
  "model/list": method(
    "Every provider, whether it has a key, and the models on offer from those that are asked.",
    {
      ...folderParams,
      provider: optional(
        text(
          "Ask only this one. By default: those with a key, and those that the config defines or uses",
        ),
      ),
      offline: optional(flag("Ask none")),
    },
    Type.Object({
      defaultModel: text("The model of a new session"),
      providers: Type.Array(ListedProvider),
    }),
  ),
  "image/read": method(
    "An image of a session, as models get it.",
    { sessionId: text(), id: ImageId },
    Type.Object({ mediaType: text(), data: text("In base64") }),
  ),
  "usage/get": method(
    "Tokens and estimated cost: of a session by role and model, and of all sessions today.",
    { sessionId: optional(text()) },
    Type.Object({
      total: Usage,
      rows: UsageRows,
      today: Usage,
    }),
  ),
  "usage/history": method(
    "What all sessions spent on each of the last days, oldest first. The role `other` holds what has none on record.",
    { days: Type.Integer({ minimum: 1, maximum: 366 }) },
    Type.Object({
      days: Type.Array(
        Type.Object({ day: text("As 2027-01-31, by the daemon's clock"), rows: UsageRows }),
      ),
    }),
  ),
};
