import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "chai";
import { needsLinux, needsProgram } from "../../../../tests/support/processes.ts";
import { listenersByLsof, listenersOf } from "./listeners.ts";

describe("the listeners of some processes", () => {
  async function expectOwnOnly(find) {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const { port } = server.address();
    const portsOf = async (...pids) => (await find(pids)).map((listener) => listener.port);
    try {
      expect(await portsOf(process.ppid, process.pid)).to.include(port);
      expect(await portsOf(process.ppid)).to.not.include(port);
    } finally {
      await once(server.close(), "close");
    }
    expect(await portsOf(process.pid)).to.not.include(port);
  }

  it("are found in /proc", async function () {
    needsLinux(this);
    await expectOwnOnly(listenersOf);
  });

  it("are found by lsof", async function () {
    needsProgram(this, "lsof");
    await expectOwnOnly((pids) => listenersByLsof("lsof", pids));
  });
});
