import { randomUUID } from "node:crypto";

/** Short enough to type, and random from its first character so that a prefix can stand for it. */
export function newId(prefix?: string): string {
  const uuid = randomUUID();
  const digits = uuid.slice(0, 4) + uuid.slice(-12);
  return prefix ? `${prefix}_${digits}` : digits;
}
