import { texts } from "#protocol/messages/app/details";
import { type Context, type Feature, showPanel } from "../app/index.ts";
import { lazy } from "../ui/index.ts";

const show = (context: Context) => showPanel(context, "details");

export const details: Feature = {
  panels: {
    details: {
      title: texts.title,
      icon: "info",
      order: 90,
      View: lazy(async () => (await import("./details.tsx")).Details),
    },
  },
  commands: { status: show, cost: show },
};
