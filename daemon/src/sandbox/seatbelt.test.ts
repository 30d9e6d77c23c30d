import { expect } from "chai";
import { seatbeltArguments } from "./seatbelt.ts";

describe("the Seatbelt profile", () => {
  const workspace = '/Users/a/.orca/worktrees/w") (allow default';
  const boundary = {
    writable: [workspace],
    temp: [],
    frozen: [`${workspace}/.orca`],
    hidden: ["/Users/a/.orca"],
    exposed: [],
    sockets: ["/var/run/docker.sock"],
  };

  const restrictionsOf = (network) => ({
    networkPolicy: {
      network,
      closedPorts: [3128],
      sockets: { open: [workspace], closed: [...boundary.hidden, ...boundary.sockets] },
    },
    pass: { reservedPorts: [7000] },
  });

  it("names paths only as parameters, with an inner path's rule after its parent's", () => {
    const [, profile, ...parameters] = seatbeltArguments(boundary, restrictionsOf("listed"));
    expect(profile).not.to.include("/Users");
    const writes = [...profile.matchAll(/\((\w+) file-write\* \(subpath \(param "P(\d+)"/g)].map(
      ([, verdict, index]) => `${verdict} ${parameters[Number(index)].replace(/^-DP\d+=/, "")}`,
    );
    expect(writes).to.deep.equal([
      "deny /Users/a/.orca",
      `allow ${workspace}`,
      `deny ${workspace}/.orca`,
    ]);
  });

  it("opens loopback but for the ways out, and other hosts only when told to", () => {
    const rulesOn = (network) =>
      seatbeltArguments(boundary, restrictionsOf(network))[1]
        .split("\n")
        .filter((rule) => /network\*|remote ip/.test(rule));
    const outbound = (verdict, address) => `(${verdict} network-outbound (remote ip "${address}"))`;
    expect(rulesOn("listed")).to.deep.equal([
      "(deny network*)",
      outbound("allow", "localhost:*"),
      outbound("deny", "localhost:3128"),
      outbound("deny", "localhost:7000"),
    ]);
    expect(rulesOn("any")).to.include(outbound("allow", "*:*"));
    for (const network of ["none", "own"])
      expect(rulesOn(network)).to.deep.equal(["(deny network*)"]);
  });
});
