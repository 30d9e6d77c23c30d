import { expect } from "chai";
import { Tickets } from "./tickets.ts";

describe("a ticket", () => {
  it("is good for a minute", () => {
    const tickets = new Tickets();
    const [early, late] = [tickets.issue(true, 1000), tickets.issue(true, 1000)];
    expect(tickets.redeem(early.ticket, 60_999)).to.equal(true);
    expect(tickets.redeem(late.ticket, 61_000)).to.equal(undefined);
  });

  it("gives way to the hundred after it", () => {
    const tickets = new Tickets();
    const issued = Array.from({ length: 101 }, () => tickets.issue(true).ticket);
    expect(issued.filter((ticket) => tickets.redeem(ticket))).to.deep.equal(issued.slice(1));
  });
});
