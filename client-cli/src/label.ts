/** The label of one of the protocol's values. A newer daemon may send one that has none. */
export const labelOf = <Value extends string>(
  labels: Record<NoInfer<Value>, () => string>,
  value: Value,
): string => (Object.hasOwn(labels, value) ? labels[value]() : value);
