const MIN_SECRET_LENGTH = 12;
const MASK = "[masked]";

/** The values that must not reach the model, the journal or a log. */
export class Secrets {
  private readonly values: string[];

  constructor(providerKeys: string[]) {
    this.values = providerKeys.filter((key) => key.length >= MIN_SECRET_LENGTH);
  }

  mask(text: string): string {
    return this.values.reduce((masked, value) => masked.replaceAll(value, MASK), text);
  }
}
