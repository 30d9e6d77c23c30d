import type { Extension } from "../app/extension.ts";
import { send } from "../app/submit.ts";

const PROMPT =
  "Study this project and write its AGENTS.md, or improve the one that it has. " +
  "Keep it short, and keep to what the code does not make obvious: how to build, lint and run one test, " +
  "how the parts fit together, and the conventions. Name only commands that you have checked.";

export const init: Extension = {
  commands: [
    {
      name: "init",
      description: "Write this project's AGENTS.md",
      run: (context) => send(context, PROMPT),
    },
  ],
};
