// Sorts the models of all providers by family, since one family may come from several.
import { modelChoices } from "../actions/model-choice.ts";
import type { Result } from "../wire/methods/index.ts";

// untranslated: these are names
const spellings = new Map([
  ["chatgpt", "GPT"],
  ["deepseek", "DeepSeek"],
  ["glm", "GLM"],
  ["gpt", "GPT"],
  ["minimax", "MiniMax"],
  ["o", "GPT"],
  ...["codestral", "devstral", "magistral", "ministral", "mixtral", "pixtral"].map(
    (word) => [word, "Mistral"] as const,
  ),
]);

/** The first word of a model's own id, without its provider and its vendor. */
export function familyOf(model: string): string {
  const id = model.slice(model.lastIndexOf("/") + 1).toLowerCase();
  const word = /\p{L}+/u.exec(id.replace(/^meta-/, ""))?.[0] ?? id;
  return spellings.get(word) ?? word.charAt(0).toUpperCase() + word.slice(1);
}

/** `group` is the family. That of `current` comes first, and within each the highest version. */
export function modelsByFamily(providers: Result<"model/list">["providers"], current = "") {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const isCurrent = (group: string) => Number(group === familyOf(current));
  return modelChoices(providers)
    .map((choice) => ({ ...choice, group: familyOf(choice.value) }))
    .sort(
      (a, b) =>
        isCurrent(b.group) - isCurrent(a.group) ||
        compare(a.group, b.group) ||
        compare(b.value, a.value),
    );
}
