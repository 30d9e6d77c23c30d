import { texts } from "#protocol/messages/app/conversation";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { type Context, type Feature, showPanel } from "../app/index.ts";
import { Markdown } from "../content/index.ts";
import { lazy, pick } from "../ui/index.ts";
import { Fold } from "./fold.tsx";
import { PlanCard } from "./plan.tsx";
import { EndedCommand } from "./shell-card.tsx";

function find(context: Context, text = ""): void {
  if (!document.querySelector(".transcript")?.checkVisibility()) showPanel(context);
  context.session.search.set({ text });
}

async function copy({ app, session }: Context, argument: string): Promise<void> {
  const { summaryOfBlock, whatToCopy } = await import("#protocol/actions/copy");
  const found = await whatToCopy(session, argument, (title, blocks) =>
    pick({ title, offers: blocks.map((value) => ({ ...summaryOfBlock(value), value })) }),
  );
  if (!found) return;
  await app.host.copy(found.text);
  app.notify(found.confirmation);
}

async function side(context: Context, question: string): Promise<void> {
  showPanel(context, "side");
  if (question) await (await import("./side.tsx")).askAside(context, question);
}

export const conversation: Feature = {
  commands: { find, copy, side },
  sessionActions: (context) => [
    {
      label: texts.find(),
      icon: "search",
      // In a panel, the key stays the browser's.
      shortcut: document.activeElement?.closest(".panel") ? undefined : "mod+f",
      run: () => find(context),
    },
  ],
  panels: {
    side: {
      title: texts.side,
      icon: "comment",
      order: 80,
      View: lazy(async () => (await import("./side.tsx")).SideConversation),
    },
  },
  eventCards: {
    "plan.updated": (plan) => <PlanCard plan={plan} />,
    "supervisor.checked": ({ guidance }) =>
      guidance ? (
        <Fold icon="shield" title={conversationTexts.supervisor()} tone="warning" startsOpen>
          <Markdown text={guidance} />
        </Fold>
      ) : undefined,
    "recap.written": ({ text }) => (
      <Fold icon="book" title={conversationTexts.recap()} startsOpen>
        <Markdown text={text} />
      </Fold>
    ),
    "shell.completed": (ended) => <EndedCommand {...ended} />,
  },
  // The cards of the events above say the same.
  callCards: {
    update_plan: ({ result }) => (result?.status === "failed" ? undefined : null),
    ask_supervisor: ({ result }) => (result?.status === "completed" ? null : undefined),
  },
};
