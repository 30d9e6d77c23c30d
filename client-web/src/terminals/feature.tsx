import { names } from "#protocol/messages/app/work-names";
import { type Feature, hrefOf, showPanel, useSession } from "../app/index.ts";
import { lazy } from "../ui/index.ts";
import { navigationTo } from "../work/navigation.tsx";

const views = () => import("./terminals.tsx");
const cards = () => import("./cards.tsx");
const Running = lazy(async () => (await cards()).Running);
const TaskCard = lazy(async () => (await cards()).TaskCard);

export const terminals: Feature = {
  screens: { terminals: lazy(async () => (await views()).TerminalsScreen) },
  panels: {
    terminal: {
      title: names.terminal,
      icon: "terminal",
      order: 40,
      View: lazy(async () => (await views()).TerminalPanel),
    },
  },
  slots: {
    navigation: navigationTo("terminals", "terminal", names.terminals),
    dock: () =>
      useSession().session.state.tasks.some(({ type }) => type === "command") ? <Running /> : null,
  },
  actions(app) {
    const { cwd } = app.folderParams;
    const open = async () =>
      (await import("./tasks.ts")).openShell(app, cwd, app.context?.sessionId);
    return [
      { label: names.terminals(), icon: "terminal", run: () => app.go(hrefOf(["terminals"])) },
      ...(cwd ? [{ label: names.newShell(), icon: "terminal" as const, run: open }] : []),
    ];
  },
  commands: {
    tasks: (context) => showPanel(context, "terminal"),
    shell({ app, client, session, sessionId }, command) {
      session.showLatest();
      return client.request("shell/run", { sessionId, command, env: app.env });
    },
  },
  callCards: {
    bash: (call) => (call.result?.status === "running" ? <TaskCard call={call} /> : undefined),
  },
};
