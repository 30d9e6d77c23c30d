// What the clients' first runs have in common.
import { trustTexts } from "../messages/common/trust.ts";
import type { Result } from "../wire/methods/index.ts";
import type { Choice } from "./context.ts";

export type TrustLevel = Result<"trust/get">["level"];

export const trustChoices = (): Choice<TrustLevel>[] => [
  { label: trustTexts.trust(), detail: trustTexts.trustDetail(), value: "trusted" },
  { label: trustTexts.distrust(), detail: trustTexts.distrustDetail(), value: "untrusted" },
  { label: trustTexts.later(), detail: trustTexts.laterDetail(), value: "unknown" },
];

/** The name of a model whose id was typed after its provider was chosen. */
export const modelAt = (provider: string, id: string): string =>
  id.startsWith(`${provider}/`) ? id : `${provider}/${id}`;
