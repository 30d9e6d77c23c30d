import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type TaskInfo, duration } from "#protocol/core";
import { words } from "#protocol/messages/app/work";
import { workStatuses } from "#protocol/messages/common/states/work";
import { taskTones } from "#protocol/view/tasks";
import { useApp } from "../app/index.ts";
import { Badge, Button, IconButton } from "../ui/index.ts";
import "./work.css";

const PAGE = 50;

/** Its status and, once it has ended, how long it took. */
export const TaskState = ({ task: { status, createdAt, endedAt } }: { task: TaskInfo }) => (
  <>
    {endedAt && <span class="work-aside faint small">{duration(endedAt - createdAt)}</span>}
    <Badge tone={taskTones[status]}>{workStatuses[status]()}</Badge>
  </>
);

/** The top of one item of a list. It takes the focus that the item's link took away with it. */
export function ItemHead(props: {
  back: { label: string; href: string };
  title: string;
  children?: ComponentChildren;
}) {
  const app = useApp();
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus();
  }, []);
  return (
    <div class="work-head row">
      <IconButton
        small
        icon="arrowLeft"
        label={props.back.label}
        onClick={() => app.go(props.back.href)}
      />
      <h2 ref={heading} class="grow truncate" tabIndex={-1} title={props.title}>
        {props.title}
      </h2>
      {props.children}
    </div>
  );
}

/** The items of a `List`, the first few at first. */
export function Paged<Item>(props: { items: Item[]; children: (item: Item) => ComponentChildren }) {
  const [limit, setLimit] = useState(PAGE);
  const left = props.items.length - limit;
  return (
    <>
      {props.items.slice(0, limit).map(props.children)}
      {left > 0 && (
        <li>
          <Button small variant="ghost" onClick={() => setLimit(limit * 2)}>
            {words.showMore({ count: Math.min(left, limit) })}
          </Button>
        </li>
      )}
    </>
  );
}
