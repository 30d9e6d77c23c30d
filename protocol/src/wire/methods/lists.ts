import Type from "typebox";
import { flag, notification, oneOf, optional } from "../schema.ts";

export const watch = optional(flag("Also sends one `list/changed`, when the list next changes"));

export const listChanged = notification(
  "After a request with `watch`: that list has changed. Ask again to hear of the next change.",
  Type.Object({ list: oneOf("automations", "config", "inbox", "terminals", "worktrees") }),
);
