import type { InputPart } from "#protocol";

/** What is in the composer. Each attachment stands in the text as its label. */
export interface Draft {
  text: string;
  attachments: Record<string, InputPart>;
}

export const emptyDraft: Draft = { text: "", attachments: {} };

const labels = /\[[^[\]\n]*\]/g;

// untranslated: the model reads these labels in the prompt.
export const labelWords = { image: "Image", context: "Context" };

export const imageLabelsIn = (text: string): string[] => [
  ...new Set(text.match(/\[Image #\d+\]/g)),
];

/** Without the attachments whose labels were deleted. */
export const pruned = ({ text, attachments }: Draft): Draft => ({
  text,
  attachments: Object.fromEntries(
    Object.entries(attachments).filter(([label]) => text.includes(label)),
  ),
});

/** The text with each paste in its label's place. */
export const expandedText = ({ text, attachments }: Draft): string =>
  text.replaceAll(labels, (label) =>
    attachments[label]?.type === "text" ? attachments[label].text : label,
  );

export const inputOf = (draft: Draft): InputPart[] => [
  { type: "text", text: expandedText({ ...draft, text: draft.text.trim() }) },
  ...Object.values(pruned(draft).attachments).filter(({ type }) => type !== "text"),
];
