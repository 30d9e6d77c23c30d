import { expect } from "chai";
import { until } from "../../../tests/support/script.ts";
import { launchOf } from "./launch.ts";
import { Pool } from "./pool.ts";

const launchIn = (env, workspace = "/repo") =>
  launchOf({ name: "s", command: "s" }, { workspace, env, withheld: [], isLiteral: false });

describe("the MCP pool", () => {
  it("shares a server across terminals, but not across workspaces or PATHs", () => {
    const pool = new Pool({});
    const { server } = pool.hold(launchIn({ HOME: "/h", PATH: "/bin", TMUX_PANE: "%1" }));
    expect(pool.find(launchIn({ TERM: "xterm", PATH: "/bin", HOME: "/h" }))).to.equal(server);
    expect(pool.find(launchIn({ HOME: "/h", PATH: "/bin" }, "/other"))).to.equal(undefined);
    expect(pool.find(launchIn({ HOME: "/h", PATH: "/opt" }))).to.equal(undefined);
  });

  it("drops a server once it has been idle, and never one that is held", async () => {
    const pool = new Pool({}, 1);
    const [held, idle] = [launchIn({}, "/held"), launchIn({}, "/idle")];
    pool.hold(held).release();
    pool.hold(held);
    pool.hold(held).release();
    pool.hold(idle).release();
    await until(() => !pool.find(idle), "the idle server to go");
    expect(pool.find(held)).not.to.equal(undefined);
  });
});
