import type { Mode, SessionEvent, TurnResult, TurnStatus } from "#protocol";

export interface OpenedSession {
  sessionId: string;
  cwd: string;
  settings: { mode: Mode };
  provider: string;
}

/** How a headless run is shown. */
export interface Reporter {
  /** Not called when the run ends before it has a session. */
  opened(session: OpenedSession): void;
  event(event: SessionEvent): void;
  /** The run goes on without this client. */
  detached(): void;
  ended(result: TurnResult, session: { isKept: boolean }): void;
}

export const exitCodes: Record<TurnStatus, number> = {
  success: 0,
  failed: 1,
  verification_failed: 2,
  approval_required: 3,
  budget_exhausted: 4,
  blocked: 5,
  cancelled: 130,
};
