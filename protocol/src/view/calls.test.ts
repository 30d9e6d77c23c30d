import { expect } from "chai";
import { relativeTo, summaryOfCall } from "./calls.ts";

const summary = (name, result) =>
  summaryOfCall(
    {
      kind: "call",
      phase: "ended",
      request: { name, action: name === "bash" ? "shell" : "read", target: "/repo/a" },
      result: { status: "completed", ...result },
    },
    "/repo",
  );

describe("the summary of a call", () => {
  it("leaves out the footer that the details name, in any language, and no look-alike", () => {
    const footer = "[Läuft noch.]\ntask_id: t1";
    const details = { kind: "command", taskId: "t1", footer };
    const output = `${footer}\n[Exit code 3.]\n${footer}\n[Port 80]`;
    expect(summary("bash", { status: "running", output, details }).output).to.equal(
      `${footer}\n[Exit code 3.]\n[Port 80]`,
    );
  });

  it("shows a result whole when it has no details, unknown ones, or has lost its footer", () => {
    const output = "no\n[Exit code 1.]";
    for (const details of [undefined, { kind: "later" }, { kind: "command", footer: "gone" }])
      expect(summary("bash", { status: "failed", exitCode: 1, output, details })).to.include({
        output,
        remark: "exit 1",
      });
  });

  it("counts the lines of a read only from its details", () => {
    const output = "1\ta\n[Go on with offset=2.]";
    expect(summary("read_file", { output })).to.include({ target: "a", remark: "", isQuiet: true });
    const details = { kind: "read", lines: 1 };
    expect(summary("read_file", { output, details }).remark).to.equal("1 line");
  });

  it("shortens paths by the daemon's separator, wherever the client runs", () => {
    expect(relativeTo("C:\\repo", "C:\\repo\\a")).to.equal("a");
    expect(relativeTo("/repo", "/repository/a")).to.equal("/repository/a");
  });
});
