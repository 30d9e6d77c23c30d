import type { Extension } from "../app/extension.ts";
import { agentSummaries } from "./agent-summaries.ts";
import { agents } from "./agents.ts";
import { approvals } from "./approvals.ts";
import { background } from "./background.ts";
import { changes } from "./changes.ts";
import { copy } from "./copy.ts";
import { editing } from "./editing.ts";
import { find } from "./find.ts";
import { trust } from "./first-run.ts";
import { goal } from "./goal.ts";
import { help } from "./help.ts";
import { memory } from "./memory.ts";
import { mcp } from "./mcp.ts";
import { images } from "./images.ts";
import { models } from "./models.ts";
import { modes } from "./modes.ts";
import { overview } from "./overview.ts";
import { plan } from "./plan.ts";
import { queue } from "./queue.ts";
import { quit } from "./quit.ts";
import { recap } from "./recap.ts";
import { scrolling } from "./scrolling.ts";
import { supervisor } from "./supervisor.ts";
import { sessions } from "./sessions.ts";
import { settings } from "./settings.ts";
import { side } from "./side.ts";
import { skills } from "./skills.ts";
import { status } from "./status.ts";
import { tasks } from "./tasks.ts";
import { turn } from "./turn.ts";
import { welcome } from "./welcome.ts";
import { workflows } from "./workflows.ts";

/** In the order of the keys in help. Of two bindings or requests, the earlier one wins. */
export const extensions: Extension[] = [
  sessions,
  models,
  modes,
  approvals,
  plan,
  goal,
  side,
  recap,
  tasks,
  agents,
  agentSummaries,
  workflows,
  changes,
  supervisor,
  memory,
  settings,
  trust,
  status,
  overview,
  turn,
  queue,
  background,
  editing,
  images,
  skills,
  mcp,
  copy,
  find,
  scrolling,
  welcome,
  help,
  quit,
];
