import { setImmediate as settle } from "node:timers/promises";
import { expect } from "chai";
import fc from "fast-check";
import { isFinished } from "#protocol";
import { scratchDatabase } from "../../../tests/support/store.ts";
import { Leases } from "./leases.ts";
import { Tasks } from "./tasks.ts";

const SCOPES = ["root-a", "root-b"];
const pick = (items, n) => items[n % items.length];

/** What the scheduler must do, said as plainly as possible. */
class Model {
  /** By id: `{scope, ownerId, state}`, where state is queued, held, waiting or ended. */
  members = new Map();
  queue = [];

  constructor(limits) {
    this.limits = limits;
  }

  inState(state, scope) {
    return [...this.members]
      .filter(([, member]) => member.state === state && (!scope || member.scope === scope))
      .map(([id]) => id);
  }

  openChildrenOf(id) {
    return [...this.members]
      .filter(([, { ownerId, state }]) => ownerId === id && state !== "ended")
      .map(([child]) => child);
  }

  subtreeOf(id) {
    const children = [...this.members].filter(([, { ownerId }]) => ownerId === id);
    return [id, ...children.flatMap(([child]) => this.subtreeOf(child))];
  }

  endSubtree(id) {
    const subtree = this.subtreeOf(id);
    this.queue = this.queue.filter((each) => !subtree.includes(each));
    for (const each of subtree) this.members.get(each).state = "ended";
    this.set(id, "ended");
  }

  isFull(scope) {
    return (
      this.inState("held", scope).length >= this.limits.maxRunning &&
      this.inState("queued", scope).length >= this.limits.maxQueued
    );
  }

  set(id, state) {
    this.members.get(id).state = state;
    this.queue = this.queue.filter((other) => other !== id);
    if (state === "queued") this.queue.push(id);
    for (const next of this.queue) {
      const member = this.members.get(next);
      if (this.inState("held", member.scope).length >= this.limits.maxRunning) continue;
      member.state = "held";
      this.queue = this.queue.filter((other) => other !== next);
    }
  }
}

/** The real scheduler on real lmdb, driven beside the model. */
class Run {
  serial = 0;
  endings = new Map();

  constructor(openStore, prefix, limits) {
    Object.assign(this, { openStore, prefix, limits, model: new Model(limits) });
    this.boot();
  }

  boot() {
    this.store = this.openStore();
    const tasks = (this.tasks = new Tasks(this.store));
    this.leases = new Leases(this.store, tasks);
    tasks.onChange.add(({ id, status }) => {
      if (isFinished(status)) this.endings.set(id, (this.endings.get(id) ?? 0) + 1);
    });
  }

  spawn(n) {
    const { model, tasks, limits } = this;
    const ownerId = pick([...SCOPES, ...model.inState("held")], n);
    const scope = model.members.get(ownerId)?.scope ?? ownerId;
    const id = `${this.prefix}-${this.serial++}`;
    const fields = { id, type: "subagent", sessionId: "s", description: "", status: "queued" };
    const join = () => this.leases.join(scope, limits, () => tasks.create({ ...fields, ownerId }));
    if (model.isFull(scope)) {
      expect(join).to.throw("queue is full");
      return expect(tasks.get(id)).to.equal(undefined);
    }
    join();
    model.members.set(id, { scope, ownerId });
    model.set(id, "queued");
  }

  wait(n) {
    const { model } = this;
    const parents = model.inState("held").filter((id) => model.openChildrenOf(id).length > 0);
    const id = pick(parents, n);
    if (!id) return;
    model.members.get(id).awaited = model.openChildrenOf(id);
    model.set(id, "waiting");
    this.beginWait(id);
  }

  beginWait(id) {
    const { tasks, leases } = this;
    const { awaited } = this.model.members.get(id);
    const children = () => Promise.all(awaited.map((child) => tasks.ended(child)));
    void leases.whileWaiting(id, children).then(() => leases.acquire(id));
  }

  /** As a subagent's turn does, it first stops whatever it still owns. */
  async finish(n) {
    const id = pick(this.model.inState("held"), n);
    if (!id) return;
    await this.tasks.cancelOwnedBy(id, "test");
    const lease = this.tasks.require(id);
    expect(this.tasks.finish(lease, "completed")).to.equal(true);
    expect(this.tasks.finish(lease, "failed")).to.equal(false);
    this.model.endSubtree(id);
  }

  async cancel(n) {
    const id = pick([...this.model.members.keys()], n);
    if (!id) return;
    await this.tasks.cancel(id, "test");
    this.model.endSubtree(id);
  }

  async crash() {
    await this.store.close();
    const staleLeases = this.tasks.unfinished();
    this.boot();
    for (const stale of staleLeases) {
      this.tasks.takeOver(stale.id);
      expect(this.tasks.finish(stale, "completed"), "a stale worker's write").to.equal(false);
    }
    for (const id of this.model.inState("waiting")) this.beginWait(id);
  }

  async compare() {
    await settle();
    const { model } = this;
    for (const id of model.inState("waiting")) {
      const hasEnded = (child) => model.members.get(child).state === "ended";
      if (model.members.get(id).awaited.every(hasEnded)) model.set(id, "queued");
    }
    const holders = [...model.members.keys()].filter((id) => this.leases.holds(id));
    expect(holders).to.have.members(model.inState("held"));
    const open = [...model.members].filter(([, { state }]) => state !== "ended");
    expect(this.tasks.unfinished().map(({ id }) => id)).to.have.members(open.map(([id]) => id));
  }
}

describe("the scheduler", () => {
  it("agrees with a plain model through random spawns, waits, cancels and crashes", async () => {
    const openStore = scratchDatabase();
    const action = fc.oneof(
      ...Object.entries({ spawn: 8, wait: 5, finish: 3, cancel: 1, crash: 1 }).map(
        ([name, weight]) => ({ weight, arbitrary: fc.tuple(fc.constant(name), fc.nat(1000)) }),
      ),
    );
    const limits = fc.record({
      maxRunning: fc.integer({ min: 1, max: 3 }),
      maxQueued: fc.integer({ min: 0, max: 5 }),
    });
    let runs = 0;
    const property = fc.asyncProperty(
      limits,
      fc.array(action, { minLength: 20, maxLength: 80 }),
      async (chosen, actions) => {
        const run = new Run(openStore, `run${runs++}`, chosen);
        for (const [name, n] of actions) {
          await run[name](n);
          await run.compare();
        }
        // If whoever holds a lease finishes, everything must: no deadlock, and no starvation.
        while (run.model.inState("held").length > 0) {
          await run.finish(0);
          await run.compare();
        }
        expect(run.tasks.unfinished()).to.deep.equal([]);
        expect([...run.endings.values()]).to.deep.equal([...run.model.members].map(() => 1));
        await run.store.close();
      },
    );
    await fc.assert(property, { seed: 8, numRuns: 150, endOnFailure: true });
  });
});
