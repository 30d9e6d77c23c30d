// What /status, /cost and /usage print.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("tui.status", {
  remoteDaemon: "{version}, pid {pid}, remote",
  daemon: "{version}, pid {pid}",
  unpriced: "{cost} (a model has no price in config.toml)",
  requests: "{count, plural, one {# request} other {# requests}}",
  none: "none",
  model: "{model}, effort {effort}",
  sandboxOff: "off in full-auto",
  emptyContext: "empty",
  costTitle: "Cost of this session",
  input: "{count} tokens, {percent} from the cache",
  counts: "{input} in ({cached} cached), {output} out",
  usageTitle: "Usage",
});
