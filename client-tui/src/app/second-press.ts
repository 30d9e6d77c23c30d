const SECOND_PRESS_MS = 2000;

/** For a key that acts when it is pressed twice. Call the result on each press. */
export function secondPress(): () => boolean {
  let pressedAt = -Infinity;
  return () => {
    const isSecond = performance.now() - pressedAt < SECOND_PRESS_MS;
    pressedAt = isSecond ? -Infinity : performance.now();
    return isSecond;
  };
}
