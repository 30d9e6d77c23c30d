import { expect } from "chai";
import { type HookOrder, orderHooks } from "./hook-order.ts";
import type { TurnHooks } from "./hooks.ts";

describe("the order of hooks", () => {
  const wrapper = (): TurnHooks => ({
    aroundRequest: (_, route, send) => send(route),
    aroundTool: (_, run) => run(),
  });
  const features = { a: wrapper(), b: wrapper(), quiet: { turnStarted() {} } };
  const order: HookOrder<keyof typeof features> = {
    prompt: [],
    request: ["b", "a"],
    call: ["a", "b"],
    finish: [],
  };

  it("lets a feature be outermost for calls and innermost for requests", () => {
    const { turn, request, call } = orderHooks(features, order);
    expect(request).to.have.ordered.members([features.b, features.a]);
    expect(call).to.have.ordered.members([features.a, features.b]);
    expect(turn).to.have.ordered.members([features.a, features.b, features.quiet]);
  });

  it("refuses a list that would drop a hook, run one twice or name a feature in vain", () => {
    const withCall = (call: typeof order.call) => () => orderHooks(features, { ...order, call });
    expect(withCall(["a"])).to.throw('b has the hook aroundTool, so the list "call" must name it');
    expect(withCall(["a", "b", "a"])).to.throw(/^a has .* once/);
    expect(withCall(["a", "b", "quiet"])).to.throw('quiet has no hook of the list "call"');
  });
});
