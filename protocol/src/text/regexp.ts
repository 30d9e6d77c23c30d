/** The source of a regular expression that matches exactly `text`. */
export const literalRegExp = (text: string): string =>
  text.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&");
