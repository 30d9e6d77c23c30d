import Type from "typebox";
import { count, method, optional, text } from "../schema.ts";
import { Environment } from "../shapes.ts";

export const appMethods = {
  "app/open": method(
    "Serves the app on loopback, and gives a link that signs one browser in. For local clients only.",
    {
      cwd: text("The folder that the link opens"),
      env: optional(Environment),
      port: optional(
        Type.Integer({
          minimum: 0,
          maximum: 65_535,
          description: "Moves the app, which signs all browsers out. 0 is any free port",
        }),
      ),
      host: optional(text("One of `app.hosts`, for a link that leads through a tunnel")),
      show: optional(
        Type.Unsafe<"tab" | "window">({
          enum: ["tab", "window"],
          description: "Also says how to show the app on this machine",
        }),
      ),
    },
    Type.Object({
      url: text("Its ticket works once, within a minute"),
      takenPort: optional(count("The app has moved, since another program has this port")),
      file: optional(text("With `show`: a private page that leads to a link of its own")),
      argv: optional(Type.Array(text(), { description: "Shows that page in a window" })),
    }),
  ),
  "app/revoke": method(
    "Signs every browser out of the app, and voids the links that are still unused.",
    {},
    Type.Object({ browsers: count() }),
  ),
};
