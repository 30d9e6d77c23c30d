// A URL is kept in histories and shown in lists of processes, so it carries a ticket and not the token.
import { randomBytes } from "node:crypto";

const LIFE_MS = 60_000;
const MAX_OPEN = 100;

export class Tickets {
  /** When each expires, oldest first. */
  private readonly open = new Map<string, number>();

  issue(now = Date.now()): { ticket: string; expiresAt: number } {
    const [oldest = ""] = this.open.keys();
    if (this.open.size >= MAX_OPEN) this.open.delete(oldest);
    const [ticket, expiresAt] = [randomBytes(32).toString("base64url"), now + LIFE_MS];
    this.open.set(ticket, expiresAt);
    return { ticket, expiresAt };
  }

  /** Whether it was good. It never is again. */
  redeem(ticket: string, now = Date.now()): boolean {
    const expiresAt = this.open.get(ticket) ?? 0;
    this.open.delete(ticket);
    return now < expiresAt;
  }
}
