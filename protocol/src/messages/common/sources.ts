// What wrote a prompt that the user did not.
import { defineTexts } from "../message.ts";

export const sources = defineTexts("common.sources", {
  name: "{source, select, command {command} subagent {subagent} workflow {workflow} message {message} goal {goal} compaction {compaction} other {{source}}}",
});
