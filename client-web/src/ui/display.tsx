import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { Tone } from "#protocol/core";
import { Icon, type IconName } from "./icon.tsx";
import { attempt } from "./toast.tsx";
import "./display.css";

export const Badge = ({
  tone = "muted",
  children,
}: {
  tone?: Tone;
  children: ComponentChildren;
}) => (
  <span class="badge" data-tone={tone}>
    {children}
  </span>
);

export const Dot = ({ tone, label }: { tone: Tone; label: string }) => (
  <span class="dot" data-tone={tone} role="img" aria-label={label} title={label} />
);

/** Something to know about what is around it, with what can be done about it. */
export function Callout(props: {
  tone?: Tone;
  actions?: ComponentChildren;
  children: ComponentChildren;
}) {
  const { tone = "muted", actions, children } = props;
  return (
    <div class="callout" data-tone={tone}>
      <Icon name={tone === "danger" || tone === "warning" ? "alert" : "info"} />
      <div class="grow verbatim">{children}</div>
      {actions}
    </div>
  );
}

interface RowProps {
  title: ComponentChildren;
  detail?: ComponentChildren;
  icon?: IconName;
  /** Facts at its end, such as a time or a badge. */
  meta?: ComponentChildren;
  /** Buttons or a menu. They are beside the row's link, not in it. */
  actions?: ComponentChildren;
  href?: string;
  onClick?: () => unknown;
  current?: boolean;
}

/** An item of a `List`: a link, a button, or neither. */
export function ListRow({ title, detail, icon, meta, actions, href, onClick, current }: RowProps) {
  const shared = { class: "list-row-main", "aria-current": current || undefined };
  const content = (
    <>
      {icon && <Icon name={icon} />}
      <span class="list-row-text">
        <span class="truncate">{title}</span>
        {detail && <span class="truncate faint small">{detail}</span>}
      </span>
      {meta && <span class="list-row-meta">{meta}</span>}
    </>
  );
  return (
    <li class="list-row">
      {href ? (
        <a {...shared} href={href}>
          {content}
        </a>
      ) : onClick ? (
        <button {...shared} type="button" onClick={() => void attempt(onClick)}>
          {content}
        </button>
      ) : (
        <div {...shared}>{content}</div>
      )}
      {actions && <span class="list-row-actions">{actions}</span>}
    </li>
  );
}

/** `boxed` is for a screen or a panel: a card, with lines between its rows. */
export const List = (props: { label?: string; boxed?: boolean; children: ComponentChildren }) => (
  <ul class={props.boxed ? "list list-boxed card" : "list"} aria-label={props.label}>
    {props.children}
  </ul>
);

export function Section(props: {
  title: string;
  hint?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}) {
  const id = useId();
  return (
    <section class="section stack" aria-labelledby={id}>
      <div class="row">
        <div class="grow">
          <h2 id={id}>{props.title}</h2>
          {props.hint && <p class="faint small">{props.hint}</p>}
        </div>
        {props.actions}
      </div>
      {props.children}
    </section>
  );
}

export const Facts = ({ facts }: { facts: [name: string, value: ComponentChildren][] }) => (
  <dl class="facts">
    {facts.map(([name, value]) => (
      <div key={name}>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);
