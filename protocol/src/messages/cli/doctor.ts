import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.doctor", {
  daemon: "pid {pid} at {socket}",
  daemonFix: "The other checks need it. `orca daemon` shows why it stops.",
  install: "{version} on Node {node}, {platform} {arch}",
});
