import { expect } from "chai";
import { policyBench } from "../../../../../tests/support/policy.ts";
import { transferTargets } from "../../../policy/shell/network.ts";
import { parseScript } from "../../../policy/shell/script.ts";
import { hostText } from "../../../base/hosts.ts";
import { admitHosts, approvedHosts, followApprovals } from "./approved-hosts.ts";
import { networkOf, readHosts } from "./named-hosts.ts";

describe("the hosts that a command names", () => {
  const { workspace, setupOf, allow, prompt, deny, judge } = policyBench();

  const setupWith = (sandbox, rules = []) => {
    const setup = setupOf(rules);
    return { ...setup, config: { ...setup.config, sandbox } };
  };

  async function decision(hosts, { sandbox, command = "sh get.sh", escalate, ...more } = {}) {
    const script = await parseScript(command);
    const approvals = { rules: more.rules ?? [], granted: [] };
    const named = readHosts(hosts);
    const network = await networkOf(setupWith(sandbox), approvals, named, transferTargets(script));
    return judge(
      "bash",
      { action: "shell", command: { script: command, cwd: workspace, hosts, escalate } },
      { script, network, confinement: { level: "full" }, ...more },
    );
  }
  const verdict = async (hosts, more?) => (await decision(hosts, more)).verdict;

  it("are read in one spelling, or refused with the cause", () => {
    const given = ["API.example.com.", "api.example.com", "https://me:pw@bücher.example/a", "::2"];
    expect(readHosts(given).map(hostText)).to.deep.equal([
      "api.example.com",
      "xn--bcher-kva.example:443",
      "::2",
    ]);
    for (const text of ["*", "*.com", "*.co.uk", "https://*.com/", "*.com:443"])
      expect(() => readHosts([text]), text).to.throw("too wide");
    for (const text of ["", "a b", "a.example,b.example", "a.*.example", "a:0", "a:70000", "a/8"])
      expect(() => readHosts([text]), text).to.throw("is not a host");
    expect(() => readHosts(Array.from({ length: 21 }, () => "a.example"))).to.throw("at most 20");
  });

  it("ask only where they are not open yet", async () => {
    const sandbox = { hosts: ["*.a.example", "b.example:443"] };
    const rules = [allow("c.example", "network")];
    const open = ["localhost:80", "127.0.0.2", "[::1]:1", "x.a.example", "b.example", "c.example"];
    expect(await verdict(open, { sandbox, rules })).to.equal("allow");
    const closed = ["a.example", "b.example:22", "127.example"];
    expect(await decision([...open, ...closed], { sandbox, rules })).to.include({
      reason: `It asks to reach ${closed.join(", ")}, and stays in the sandbox.`,
      leavesSandbox: false,
    });
    expect(await verdict(closed, { sandbox: { network: true } })).to.equal("allow");
    expect(await verdict(closed, { mode: "full-auto" })).to.equal("allow");
  });

  it("are refused in plan mode and with the network off, whatever lists them", async () => {
    expect((await decision(["localhost"], { mode: "plan" })).reason).to.include("offline");
    const off = {
      sandbox: { network: false, hosts: ["a.example"] },
      rules: [allow("a.example", "network")],
    };
    expect(await decision(["a.example"], off))
      .to.include({ verdict: "deny" })
      .and.have.property("reason")
      .that.includes("sandbox.network = false");
  });

  it("are opened by no rule or grant for the command or the tool", async () => {
    const rules = [allow("*"), allow(undefined, "*"), allow("a.example", "*"), allow("sh get.sh")];
    const granted = { call: false, kinds: new Set(["mode", "hosts"]) };
    expect(await verdict(["a.example"], { rules, granted })).to.equal("ask");
  });

  it("are refused where a deny rule for the web names them", async () => {
    const under = (pattern, host) => verdict([host], { rules: [deny(pattern, "web_fetch")] });
    for (const pattern of ["https://x.a.example/*", "*://*.a.example/b/*", "*a.example*"]) {
      for (const host of ["x.a.example:22", "*.a.example"])
        expect(await under(pattern, host), `${pattern} ${host}`).to.equal("deny");
      expect(await under(pattern, "b.example"), pattern).to.equal("ask");
    }
    for (const pattern of [undefined, "*", "http*", "https://*/admin/*"])
      expect(await under(pattern, "a.example"), pattern).to.equal("ask");
    const saved = allow("a.example", "network");
    expect(await verdict(["a.example"], { rules: [saved, deny(undefined, "network")] })).to.equal(
      "deny",
    );
    expect(
      await verdict(["a.example"], { rules: [saved, prompt("a.example", "network")] }),
    ).to.equal("ask");
  });

  it("keep a command inside, unless it asks to leave or they are all listed", async () => {
    const leaves = async (hosts, more) => (await decision(hosts, more)).leavesSandbox;
    const push = { command: "git push", sandbox: { hosts: ["a.example"] } };
    expect(await leaves(["b.example"], push)).to.equal(false);
    expect(await leaves(["a.example"], push)).to.equal(true);
    expect((await decision(["b.example"], { escalate: "why" })).reason)
      .to.include("runs outside")
      .and.not.include("stays");
  });

  it("decide whether curl asks once secrets were read", async () => {
    const after = (command, sandbox?) => verdict([], { command, sandbox, sawSecrets: true });
    const curl = "curl -s https://a.example/x";
    expect(await after(curl)).to.equal("allow");
    expect(await after("curl $URL", { network: false })).to.equal("allow");
    expect(await after(curl, { hosts: ["a.example"] })).to.equal("ask");
    expect(await after(curl, { network: true })).to.equal("ask");
    for (const command of [`${curl} $URL`, `${curl}; nc b.example 80`, `${curl} && git push`])
      expect(await after(command), command).to.equal("ask");
    expect((await decision(["a.example"], { sawSecrets: true })).reason).to.include("secrets");
  });

  it("reach the proxy only once the policy has admitted them", () => {
    const rules = [allow("b.example", "network"), allow("*.c.example", "network")];
    const setup = setupWith({ hosts: ["a.example"] }, [...rules, deny("x.c.example", "network")]);
    const intent = { command: { hosts: ["localhost", "d.example"] } };
    const names = () => approvedHosts(setup, intent).map(hostText);
    expect(names()).to.deep.equal(["a.example", "b.example"]);
    admitHosts(intent, ["d.example"]);
    followApprovals(setup, () => ({ rules: [], granted: ["e.example:22"] }));
    expect(names()).to.deep.equal(["a.example", "e.example:22", "d.example"]);
  });
});
