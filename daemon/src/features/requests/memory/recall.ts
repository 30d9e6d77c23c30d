// Which facts bear on a prompt: those that share its distinctive words.
import type { Fact } from "#protocol";
import { indexTermsOf, queryTermsOf } from "../../../base/search-terms.ts";

const MAX_RECALLED = 5;
const MAX_PROMPT_LENGTH = 4000;
/** A prompt with more telling words than this shares one with many a fact by chance. */
const SHORT_PROMPT_TERMS = 15;

const COMMON_WORDS = `a about add after all also always an and any are as at be been before but by can
  change code could did do does each file fix for from get go goes had has have he her here his how i if in
  into is it its just let like make may me more must my need never new no not now of on one only or our out
  over please project run s she should so some t than that the their them then there these they this those
  through to up us use used using want was we were what when where which who why will with work would you your`;

export async function factsBearingOn(prompt: string, facts: Fact[]): Promise<Fact[]> {
  const common = new Set(queryTermsOf(COMMON_WORDS));
  const asked = new Set(queryTermsOf(prompt.slice(0, MAX_PROMPT_LENGTH)));
  const terms = [...asked].filter((term) => !common.has(term));
  const { default: MiniSearch } = await import("minisearch");
  const index = new MiniSearch<Fact>({ fields: ["text"], tokenize: indexTermsOf });
  index.addAll(facts);
  const leastShared = terms.length > SHORT_PROMPT_TERMS ? 2 : 1;
  return index
    .search(prompt, { tokenize: () => terms })
    .filter(({ queryTerms }) => queryTerms.length >= leastShared)
    .slice(0, MAX_RECALLED)
    .flatMap(({ id }) => facts.filter((fact) => fact.id === id));
}
