import type { ComponentChildren } from "preact";
import { type WorkMode, proposalQuestion } from "#protocol/actions/proposal";
import { Button } from "../ui/index.ts";
import { AskCard } from "./ask-card.tsx";

interface Props {
  onAnswer: (mode: WorkMode) => unknown;
  /** The plan, where it is not already in sight. */
  children?: ComponentChildren;
}

export function ProposalCard({ onAnswer, children }: Props) {
  const { title, choices, initial } = proposalQuestion();
  return (
    <AskCard icon="list" tone="accent" title={title}>
      {children}
      <div class="ask-actions row wrap">
        {choices.toReversed().map(({ label, value }) => (
          <Button
            key={label}
            variant={value === initial ? "primary" : "secondary"}
            onClick={() => onAnswer(value)}
          >
            {label}
          </Button>
        ))}
      </div>
    </AskCard>
  );
}
