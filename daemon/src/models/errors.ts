import { OrcaError } from "#protocol";
import { providerMessages } from "#protocol/messages/daemon/providers";
import { type Phrase, englishOf, joined, phraseOf } from "../base/phrases.ts";

export type ModelErrorKind =
  /** The key is missing, malformed or rejected. */
  | "auth"
  /** The account has no credit left. */
  | "quota"
  /** The request does not fit the model's window. */
  | "overflow"
  /** Limited, overloaded, down or out of reach. */
  | "unavailable"
  /** Something in the conversation, such as a tool's result, will be refused each time that it is sent. */
  | "refused_item"
  /** The provider no longer accepts reasoning state that it gave out. */
  | "stale_reasoning"
  /** The account may not ask for summaries of the model's reasoning. */
  | "no_summaries"
  | "other";

export interface FailureDetails {
  /** The HTTP status, or its equivalent for an error inside a stream. */
  status?: number;
  /** The provider speaks of images, which matters only if the request held some. */
  blamesImages?: boolean;
  /** The provider speaks of the output limit, which matters only if the request set one. */
  blamesOutputLimit?: boolean;
  /** How long the provider asked us to wait. */
  retryAfterMs?: number;
  /** The most attempts that this failure is worth. By default, only `unavailable` is retried. */
  maxAttempts?: number;
}

export class ModelError extends OrcaError {
  constructor(
    readonly kind: ModelErrorKind,
    /** What happened, without the advice. */
    readonly reason: Phrase,
    readonly advice: Phrase = "",
    readonly details: FailureDetails = {},
  ) {
    const needsStop = advice && !/[.!?]$/.test(englishOf(reason));
    super(needsStop ? providerMessages.withAdvice({ reason, advice }) : joined([reason, advice]));
  }
}

/** What happened, for a warning that has its own remedy. */
export const reasonOf = (error: OrcaError): Phrase =>
  error instanceof ModelError ? error.reason : phraseOf(error);

/** Whether the fault lies in what was sent, and not with the provider or the account. */
export const isAboutContent = (error: unknown): boolean =>
  error instanceof ModelError &&
  (error.kind === "overflow" ||
    error.kind === "refused_item" ||
    (error.kind === "other" && error.details.blamesImages === true));
