import type { ComponentChildren } from "preact";
import { ErrorCode, type Tone, codeOf } from "#protocol/core";
import { Icon, type IconName } from "../ui/index.ts";
import "./asks.css";

interface Props {
  icon: IconName;
  tone: Tone;
  title: string;
  badge?: ComponentChildren;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ComponentChildren;
}

/** It never takes the focus, since keys that were meant for the composer must not answer it. */
export const AskCard = ({ icon, tone, title, badge, onKeyDown, children }: Props) => (
  <div
    class="ask card stack"
    role="group"
    aria-label={title}
    data-tone={tone}
    tabIndex={-1}
    onKeyDown={onKeyDown}
  >
    <div class="row">
      <Icon name={icon} />
      <p class="ask-title grow" role="alert">
        {title}
      </p>
      {badge}
    </div>
    {children}
  </div>
);

/** The first answer wins, and it is no failure if that was another client's. */
export const unlessAnswered = (answering: Promise<unknown>) =>
  answering.catch((error: unknown) => {
    if (codeOf(error) !== ErrorCode.notFound) throw error;
  });
