import type { Children } from "../../../base/children.ts";
import type { Feature } from "../../../session/feature.ts";
import { existingFolder } from "../../../session/open.ts";
import { applyPatchTool } from "./apply-patch.ts";
import { editTool } from "./edit.ts";
import { FileFinder } from "./file-finder.ts";
import { attachMentionedFiles } from "./mentions.ts";
import { outlineTool } from "./outline.ts";
import { readFileTool } from "./read-file.ts";
import { globTool, grepTool } from "./search.ts";
import { writeFileTool } from "./write-file.ts";

/** Reading, searching and changing files, and `@` mentions of them. */
export function files(children: Children): Feature {
  const tools = [
    readFileTool,
    globTool(children),
    grepTool(children),
    editTool,
    writeFileTool,
    outlineTool,
  ];
  const finder = new FileFinder(children);
  return {
    tools: (turn) => [...tools, applyPatchTool(turn.journal.state.settings.model)],
    turnStarted: attachMentionedFiles,
    methods: {
      "files/search": async ({ cwd, env, query, limit = 20 }, peer) =>
        finder.search(existingFolder(cwd), await peer.environment(env), query, limit),
    },
  };
}
