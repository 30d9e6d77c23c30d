/** For a read whose failure, whatever its cause, only means that there is nothing to read. */
export function orUndefined<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
