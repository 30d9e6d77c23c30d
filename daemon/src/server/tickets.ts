// A URL is kept in histories and shown in lists of processes, so it carries a ticket and not the token.
import { createHash, randomBytes } from "node:crypto";

export const TICKET_LIFE_MS = 60_000;
const MAX_OPEN = 100;

export const newSecret = (): string => randomBytes(32).toString("base64url");
export const digestOf = (secret: string | Buffer): Buffer =>
  createHash("sha256").update(secret).digest();

/** Each stands for a value, which whoever shows it gets. */
export class Tickets<Value> {
  /** Oldest first. */
  private readonly open = new Map<string, { value: Value; expiresAt: number }>();

  issue(value: Value, now = Date.now()): { ticket: string; expiresAt: number } {
    const [oldest = ""] = this.open.keys();
    if (this.open.size >= MAX_OPEN) this.open.delete(oldest);
    const [ticket, expiresAt] = [newSecret(), now + TICKET_LIFE_MS];
    this.open.set(ticket, { value, expiresAt });
    return { ticket, expiresAt };
  }

  /** Its value, if it was good. It never is again. */
  redeem(ticket = "", now = Date.now()): Value | undefined {
    const entry = this.open.get(ticket);
    this.open.delete(ticket);
    return entry && now < entry.expiresAt ? entry.value : undefined;
  }

  clear(): void {
    this.open.clear();
  }
}
