import { type Route, hrefOf } from "../app/index.ts";
import type { IconName } from "../ui/index.ts";

export const sectionIcons = {
  general: "settings",
  providers: "key",
  models: "spark",
  permissions: "shield",
  skills: "book",
  mcp: "plug",
  plugins: "archive",
  memory: "list",
  usage: "chart",
  health: "checkCircle",
  advanced: "terminal",
} satisfies Record<string, IconName>;

export type SectionName = keyof typeof sectionIcons;
export const sectionNames = Object.keys(sectionIcons) as SectionName[];

export const sectionHref = (name: SectionName, query?: Route["query"]) =>
  hrefOf(["settings", name], query);
