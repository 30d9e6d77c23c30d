// What stands in for content that is absent, on its way, or could not be had.
import type { ComponentChildren, ComponentType } from "preact";
import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { messageOf, withSlashCommands } from "#protocol/core";
import { texts } from "#protocol/messages/app/ui";
import { Button, Spinner } from "./button.tsx";
import { Icon, type IconName } from "./icon.tsx";
import "./display.css";

/** `hint` says what to do, and `children` are the buttons that do it. */
export const Empty = (props: {
  icon: IconName;
  title: string;
  hint: string;
  children?: ComponentChildren;
}) => (
  <div class="state">
    <span class="state-icon">
      <Icon name={props.icon} size={20} />
    </span>
    <p class="state-title">{props.title}</p>
    <p class="muted verbatim">{props.hint}</p>
    {props.children && <div class="row wrap">{props.children}</div>}
  </div>
);

export const Loading = ({ label = texts.loading() }: { label?: string }) => (
  <div class="state state-loading" role="status">
    <span class="row faint">
      <Spinner />
      {label}
    </span>
  </div>
);

interface FailedProps {
  error: unknown;
  title?: string;
  onRetry?: () => unknown;
  children?: ComponentChildren;
}

export const Failed = ({ error, title = texts.failed(), onRetry, children }: FailedProps) => (
  <div class="state-failed" role="alert">
    <Empty icon="alert" title={title} hint={withSlashCommands(messageOf(error))}>
      {onRetry && (
        <Button icon="refresh" onClick={onRetry}>
          {texts.retry()}
        </Button>
      )}
      {children}
    </Empty>
  </div>
);

/** Keeps a fault in one part from taking the page with it. */
export function Boundary({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary((fault) => console.error(fault));
  return error ? <Failed error={error} onRetry={retry} /> : <>{children}</>;
}

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  return function Lazy(props: Props) {
    const [outcome, settle] = useState<{ hasFailed: boolean }>();
    useLayoutEffect(() => {
      if (Loaded) return;
      load().then(
        (component) => {
          Loaded = component;
          settle({ hasFailed: false });
        },
        () => settle({ hasFailed: true }),
      );
    }, []);
    if (Loaded) return <Loaded {...props} />;
    // A browser remembers that a module failed, so only a new page can ask for it again.
    return outcome?.hasFailed ? (
      <Failed error={texts.partMissing()} onRetry={() => location.reload()} />
    ) : (
      <Loading />
    );
  };
}
