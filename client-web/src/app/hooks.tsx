import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { SessionEvent } from "#protocol/core";
import { Boundary, Failed, Loading, useStore } from "../ui/index.ts";
import type { App, Context, SlotName } from "./feature.ts";

export const AppContext = createContext<App>(undefined as never);
export const SessionContext = createContext<Context>(undefined as never);

export const useApp = () => useContext(AppContext);
export const useRoute = () => useStore(useApp().route);

/** The session that the component is in. It is drawn again when the state changes. */
export function useSession(): Context {
  const context = useContext(SessionContext);
  useStore(context.session.states);
  return context;
}

/** Calls `listener` for each of these events in the session, as to reload a request. */
export function useSessionEvent(
  types: SessionEvent["type"][],
  listener: (event: SessionEvent) => void,
): void {
  const { session } = useContext(SessionContext);
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(
    () => session.onEvent((event) => types.includes(event.type) && latest.current(event)),
    [session, types.join()],
  );
}

export interface Request<Value> {
  /** Stays while it is reloaded, and goes when `inputs` change. */
  value: Value | undefined;
  error: unknown;
  isLoading: boolean;
  reload: () => void;
}

/**
 * Reads something from the daemon, again when `inputs` change, and again after a reconnection.
 * An answer to an earlier question is dropped, and `signal` aborts for it.
 */
export function useRequest<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
): Request<Value> {
  const reconnections = useStore(useApp().reconnections);
  const [reloads, setReloads] = useState(0);
  const round = reloads + reconnections;
  const [answer, setAnswer] = useState<{
    inputs: unknown[];
    round: number;
    value?: Value;
    error?: unknown;
  }>();
  useLayoutEffect(() => {
    const asking = new AbortController();
    const settle = (outcome: { value: Value } | { error: unknown }) =>
      asking.signal.aborted || setAnswer({ inputs, round, ...outcome });
    load(asking.signal).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error }),
    );
    return () => asking.abort();
  }, [...inputs, round]);
  const current = answer?.inputs.every((input, index) => Object.is(input, inputs[index]))
    ? answer
    : undefined;
  const isLoading = current?.round !== round;
  return {
    value: current?.value,
    error: isLoading ? undefined : current?.error,
    isLoading,
    reload: () => setReloads((count) => count + 1),
  };
}

/** A request's value, or its loading or failed state. */
export function Loaded<Value>(props: {
  request: Request<Value>;
  children: (value: Value) => ComponentChildren;
}) {
  const { value, error, reload } = props.request;
  if (error) return <Failed error={error} onRetry={reload} />;
  return value === undefined ? <Loading /> : <>{props.children(value)}</>;
}

export const Slot = ({ name }: { name: SlotName }) => (
  <>
    {useApp().features.map(({ slots }, index) => {
      const Part = slots?.[name];
      return (
        Part && (
          <Boundary key={index}>
            <Part />
          </Boundary>
        )
      );
    })}
  </>
);
