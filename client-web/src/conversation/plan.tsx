import type { Plan } from "#protocol/core";
import { texts } from "#protocol/messages/app/conversation";
import { amounts } from "#protocol/messages/common/amounts";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { useSession } from "../app/index.ts";
import { Icon } from "../ui/index.ts";
import { Fold } from "./fold.tsx";

const icons = { pending: "circle", in_progress: "target", completed: "checkCircle" } as const;

/** Each change of the plan has a card, and only the latest starts open. */
export function PlanCard({ plan }: { plan: Plan }) {
  const latest = useSession().session.state.plan;
  const { explanation, plan: steps } = plan;
  const done = steps.filter(({ status }) => status === "completed").length;
  return (
    <Fold
      icon="list"
      title={conversationTexts.plan()}
      outcome={amounts.done({ done, count: steps.length })}
      startsOpen={JSON.stringify(latest) === JSON.stringify(plan)}
    >
      {explanation && <p class="muted verbatim">{explanation}</p>}
      <ol class="plan">
        {steps.map(({ step, status }, index) => (
          <li key={index} data-status={status}>
            <span role="img" aria-label={texts[status]()}>
              <Icon name={icons[status]} />
            </span>
            {step}
          </li>
        ))}
      </ol>
    </Fold>
  );
}
