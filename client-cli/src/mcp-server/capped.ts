import { shortened } from "#protocol";

const MAX_RESULT_LENGTH = 60_000;

/** Valid JSON within the limit. Lists lose their ends and texts their tails, and `truncated` says so. */
export function cappedJson(result: object): string {
  let json = JSON.stringify(result);
  for (let room = MAX_RESULT_LENGTH / 2; json.length > MAX_RESULT_LENGTH; room /= 2) {
    const [maxLength, maxItems] = [Math.max(room, 200), Math.floor(room / 50)];
    json = JSON.stringify({ ...result, truncated: true }, (_key, value: unknown) => {
      if (Array.isArray(value)) return value.slice(0, maxItems) as unknown[];
      return typeof value === "string" ? shortened(value, maxLength) : value;
    });
  }
  return json;
}
