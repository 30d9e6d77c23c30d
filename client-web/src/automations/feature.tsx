import { names } from "#protocol/messages/app/work-names";
import { type Feature, hrefOf } from "../app/index.ts";
import { lazy } from "../ui/index.ts";
import { navigationTo } from "../work/navigation.tsx";

export const automations: Feature = {
  screens: { automations: lazy(async () => (await import("./screen.tsx")).AutomationsScreen) },
  slots: { navigation: navigationTo("automations", "clock", names.automations) },
  actions: (app) => [
    { label: names.automations(), icon: "clock", run: () => app.go(hrefOf(["automations"])) },
    {
      label: names.newAutomation(),
      icon: "clock",
      run: async () => (await import("./form.tsx")).editAutomation(),
    },
  ],
};
