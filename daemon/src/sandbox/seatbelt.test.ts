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
    network: true,
  };

  it("names paths only as parameters, with an inner path's rule after its parent's", () => {
    const [, profile, ...parameters] = seatbeltArguments(boundary);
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

  it("cuts the network only when told to", () => {
    const cuts = (network) =>
      seatbeltArguments({ ...boundary, network })[1].includes("(deny network*)");
    expect([cuts(true), cuts(false)]).to.deep.equal([false, true]);
  });
});
