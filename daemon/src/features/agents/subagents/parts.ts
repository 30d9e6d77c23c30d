import type { Children } from "../../../base/children.ts";
import type { Leases } from "../../../scheduler/leases.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Ledger } from "./ledger.ts";
import type { ChildRecords } from "./records.ts";

export interface SubagentParts {
  runtime: Runtime;
  sessions: Sessions;
  children: Children;
  leases: Leases;
  records: ChildRecords;
  ledger: Ledger;
}
