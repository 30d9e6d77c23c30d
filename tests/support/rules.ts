/** One `[[permissions.rules]]` entry of a config file. */
export const rule = (decision, tool, pattern?) =>
  `[[permissions.rules]]\ndecision = "${decision}"\ntool = "${tool}"\n` +
  (pattern === undefined ? "" : `pattern = ${JSON.stringify(pattern)}\n`);
