// The servers of one turn: held for as long as it runs, and waited for no longer than it must.
import { setTimeout as sleep } from "node:timers/promises";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { abortable } from "../../../base/async.ts";
import { type Phrase, englishOf } from "../../../base/phrases.ts";
import { conversationOf } from "../../../context/conversation.ts";
import { taskOnly } from "../../../mcp/errors.ts";
import { prefixOf } from "../../../mcp/names.ts";
import type { Pool } from "../../../mcp/pool.ts";
import type { Tool } from "../../../tools/tool.ts";
import type { Turn } from "../../../turn/turn.ts";
import { type Attached, describeFailure } from "./attached.ts";
import { type Definition, offersTool } from "./definitions.ts";
import { tellOfServers } from "./notes.ts";
import { resourceTools } from "./resources.ts";
import { serverTools } from "./tools.ts";

/** How long after its start a server may still hold up a session's first request. */
const FIRST_REQUEST_GRACE_MS = 4000;

export class TurnServers {
  readonly attached: Attached[] = [];
  private readonly releases: (() => void)[] = [];
  private cache: { basis: unknown[]; tools: Tool[]; wasTold: boolean } | undefined;

  /** Starts the servers in the background. `warn` tells the user each thing once. */
  constructor(
    private readonly turn: Turn,
    definitions: Definition[],
    pool: Pool,
    private readonly warn: (message: Phrase) => void,
  ) {
    for (const { config, launch, fault } of definitions) {
      if (fault) warn(describeFailure(config.name, fault));
      if (!launch) continue;
      const { server, release } = pool.hold(launch);
      this.attached.push({ config, prefix: prefixOf(config.name), server });
      this.releases.push(release);
      void server.start();
    }
  }

  release(): void {
    for (const release of this.releases) release();
  }

  async tools(): Promise<Tool[]> {
    const starting = this.attached.filter(({ server }) => server.state.status === "connecting");
    if (starting.length > 0)
      await abortable(Promise.all(starting.map((each) => this.waitFor(each))), this.turn.signal);
    // With `--tools`, the turn is about to fail for want of a broken server's tool.
    if (this.turn.journal.state.settings.tools) this.reportFaults();
    return this.current().tools;
  }

  /** Before each request. */
  announce(): void {
    this.reportFaults();
    const current = this.current();
    const { frozen } = conversationOf(this.turn.journal);
    if (current.wasTold || !frozen?.tools.some(({ name }) => name === "find_tools")) return;
    current.wasTold = true;
    tellOfServers(this.turn, this.attached, current.tools, frozen.tools);
  }

  /** A server whose tool is asked for by name gets its whole start-up time. */
  private async waitFor({ config, prefix, server }: Attached): Promise<void> {
    const { journal } = this.turn;
    const { frozen, openCalls } = conversationOf(journal);
    const asked = frozen
      ? openCalls.map((call) => call.functionName + call.arguments)
      : (journal.state.settings.tools ?? []);
    if (asked.some((text) => text.includes(prefix) || text.includes("_mcp_resource")))
      return server.settled();
    const graceMs = server.startedAt + FIRST_REQUEST_GRACE_MS - Date.now();
    const mayNeedIt = !frozen || asked.some((text) => text.startsWith("find_tools"));
    if (mayNeedIt && graceMs > 0 && !server.timedOut)
      await Promise.race([server.settled(), sleep(graceMs, undefined, { ref: false })]);
    if (!frozen && server.state.status === "connecting")
      this.warn(describeFailure(config.name, mcpMessages.notStartedYet()));
  }

  /** Built again only when a catalog or the frozen list has changed. */
  private current() {
    const { frozen } = conversationOf(this.turn.journal);
    const basis = [frozen, ...this.attached.map(({ server }) => server.catalog)];
    if (this.cache?.basis.every((part, index) => part === basis[index])) return this.cache;
    const tools = [...serverTools(this.attached, frozen?.tools), ...resourceTools(this.attached)];
    return (this.cache = { basis, tools, wasTold: false });
  }

  private reportFaults(): void {
    for (const { config, server } of this.attached) {
      const { error } = server.state;
      if (error) this.warn(describeFailure(config.name, error));
      for (const { name, reason } of server.catalog.skippedTools) {
        // Nobody can mend a task-only tool, so it is news only to one who asked for it by name.
        if (
          offersTool(config, name) &&
          (englishOf(reason) !== taskOnly().text || config.enabled_tools)
        )
          this.warn(describeFailure(config.name, mcpMessages.toolLeftOut({ name, reason })));
      }
    }
  }
}
