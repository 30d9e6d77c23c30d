// The policy for shell commands: every part must pass.
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import type { Phrase } from "../../base/phrases.ts";
import { isWithin } from "../../base/real-path.ts";
import {
  type Concern,
  type Finding,
  type Request,
  noWorkspace,
  pathConcern,
  pathRestrictions,
  readSecrets,
  ruleFinding,
} from "../findings.ts";
import { isProtected } from "../guarded/index.ts";
import { hostFindings } from "../hosts.ts";
import { isWithinAny } from "../places.ts";
import { type Access, type Rule, coversTool, matchesText, restrictionsOn } from "../rules.ts";
import { mayHoldSecrets } from "../secret-files.ts";
import { type Allowances, allowedToLeave, allowedToRun } from "./allowances.ts";
import {
  type Locate,
  locatorFrom,
  matchesOf,
  onlyNamesFiles,
  wordsRead,
  wordsWritten,
} from "./files.ts";
import { describeLeaving, usesLogin } from "./leaving.ts";
import { reachesOtherHosts } from "./network.ts";
import { isReadOnlyCommand, isTransparent } from "./read-only.ts";
import { type Risk, risksOf } from "./risk.ts";
import type { Command, Script } from "./script.ts";
import { mayRestrictCommand, restrictsCommand } from "./spellings.ts";
import { here, programOf } from "./words.ts";
import { isRunner } from "./wrappers.ts";

const unclear = (): Concern => ({
  kind: "unparsed",
  reason: approvalMessages.unclear(),
});

/** Shared memory, and the names by which bash tries a port of this machine. */
const harmlessDevice = /^\/dev\/(shm|tcp\/(localhost|127\.0\.0\.1))\//;

type Paths = (string | undefined)[];
const known = (paths: Paths) => paths.filter((path) => path !== undefined);

/** One shell call, as the rules and the mode see it. */
export class ShellCall {
  private readonly source: string;
  private readonly locate: Locate;
  /** Undefined stands for a path that only running the command would tell. */
  private readonly files: { read: Paths; changed: Paths; redirected: Paths };
  private readonly allowed: Allowances;
  private knownRisks: [Command, Risk][] | undefined;

  constructor(
    private readonly request: Request,
    private readonly command: NonNullable<Request["intent"]["command"]>,
    private readonly script: Script,
  ) {
    this.source = command.script.trim();
    const locate = (this.locate = locatorFrom(command.cwd, request.places.home));
    const named = (pick: typeof wordsRead) =>
      script.commands.flatMap((part) => pick(part).map((word) => locate(word, part.trail)));
    this.files = {
      read: [
        ...named(wordsRead),
        ...script.reads.map(({ target, trail }) => locate(target, trail)),
      ],
      changed: named(wordsWritten),
      redirected: script.writes.map(({ target, trail }) => locate(target, trail)),
    };
    this.allowed = allowedToRun(request, this.source);
  }

  findings(): Finding[] {
    const { mode, confinement } = this.request;
    const isSettled = mode === "full-auto" || this.allowed.whole;
    return [
      ...this.restrictions(),
      ...(isSettled ? [] : [...this.partConcerns(), ...this.modeConcerns()]),
      ...this.escalation(),
      ...hostFindings(this.request, !this.wouldLeave() && confinement?.level !== "none"),
    ];
  }

  /**
   * Whether an approval would take it out of the sandbox. A push or a write outside would fail in
   * there, and then have to be approved a second time. One that asks for hosts means to stay.
   */
  wouldLeave(): boolean {
    const { mode, network } = this.request;
    if (mode === "full-auto" || mode === "plan" || this.isTyped()) return false;
    return this.command.escalate !== undefined || (!network?.unlisted.length && this.needsHost());
  }

  describeLeaving(): Phrase {
    return describeLeaving(this.script, this.partsThatNeedHost());
  }

  /** Whether the user's rules vouch for all of it, even with no sandbox round it. */
  isVouchedFor(): boolean {
    const needy = new Set(this.partsThatNeedHost());
    const allowed = allowedToLeave(this.request, this.source, {
      whole: this.needsHost(),
      part: (part) => needy.has(part) || usesLogin(part),
    });
    const isNamedByRule =
      this.script.commands.some(allowed.part) ||
      this.blockedPaths().some(({ path, access }) => allowed.path(path, access));
    return allowed.whole || (isNamedByRule && this.isPlain(allowed) && this.avoidsStores(allowed));
  }

  /** Whether it names work that the sandbox would stop. */
  private needsHost(): boolean {
    return (
      this.lacksWorkspace() || this.blockedPaths().length > 0 || this.partsThatNeedHost().length > 0
    );
  }

  private partsThatNeedHost(): Command[] {
    return this.risks().flatMap(([part, risk]) => (risk.needsHost ? [part] : []));
  }

  /** It goes to a shell that is running already, and stays wherever that is. */
  private isTyped(): boolean {
    return this.request.tool === "task_send_input";
  }

  private escalation(): Concern[] {
    const { escalate } = this.command;
    if (escalate === undefined || this.request.mode === "full-auto" || this.isVouchedFor())
      return [];
    const reason = approvalMessages.leavesSandbox({ reason: JSON.stringify(escalate) });
    return [{ kind: "escalation", reason }];
  }

  private restrictions(): Finding[] {
    const { request, script, files } = this;
    // What is typed into a shell is held to the same restrictions as what `bash` is given.
    const tools = this.isTyped() ? [request.tool, "bash"] : [request.tool];
    const own = request.rules.filter(
      (rule) => rule.decision !== "allow" && tools.some((tool) => coversTool(rule, tool)),
    );
    const matches = (rule: Rule) =>
      matchesText(rule, this.source) ||
      script.commands.some((part) => restrictsCommand(rule, part));
    const mayMatch = (rule: Rule) =>
      !script.parsed ||
      script.computesCode ||
      script.commands.some((part) => mayRestrictCommand(rule, part));
    return [
      ...own.filter(matches).map(ruleFinding),
      ...[...known(files.read), ...this.matched("read")].flatMap((path) =>
        pathRestrictions(request, path, "read"),
      ),
      ...known([...files.changed, ...files.redirected, ...this.matched("write")]).flatMap((path) =>
        pathRestrictions(request, path, "write"),
      ),
      ...(own.some(mayMatch) && !this.allowed.exact ? [unclear()] : []),
    ];
  }

  /** The files that its wildcards find. They are looked for only where a rule could care. */
  private matched(access: Access): string[] {
    if (restrictionsOn(this.request.rules, access).length === 0) return [];
    const wordsOf = (part: Command) =>
      access === "write" ? wordsWritten(part) : onlyNamesFiles(part) ? [] : wordsRead(part);
    const patterns = this.script.commands.flatMap((part) =>
      wordsOf(part)
        .filter(({ kind }) => kind === "pattern")
        .map((word) => this.locate(word, part.trail)),
    );
    return known([...new Set(patterns)]).flatMap(matchesOf);
  }

  private partConcerns(): Concern[] {
    const risks = this.risks().filter(
      ([part, { removes }]) =>
        !this.allowed.part(part) && !(removes && this.request.removesRecoverable),
    );
    const paths = this.blockedPaths().filter(
      ({ path, access }) => !this.allowed.path(path, access),
    );
    return [
      ...risks.map(([, { reason, removes }]): Concern => ({
        kind: "risk",
        reason: reason(),
        removes,
      })),
      ...paths.map(({ concern }) => concern),
      ...this.leakConcerns(),
    ];
  }

  /** `curl` is a network tool too. In plan mode the sandbox cuts it off instead. */
  private leakConcerns(): Concern[] {
    const { mode, sawSecrets, network, confinement } = this.request;
    const sends = this.script.commands.some(
      (part) => reachesOtherHosts(part) && !this.allowed.part(part),
    );
    if (!sends || mode === "plan") return [];
    const file = known(this.files.read).find(mayHoldSecrets);
    if (file) return [{ kind: "secrets", reason: approvalMessages.maySendSecrets({ file }) }];
    const isStopped =
      network?.stopsTransfers && confinement?.level === "full" && !this.wouldLeave();
    return sawSecrets && !isStopped ? [readSecrets()] : [];
  }

  private modeConcerns(): Concern[] {
    const { intent, mode, places, confinement } = this.request;
    const concerns: Concern[] = intent.risk ? [{ kind: "risk", reason: intent.risk }] : [];
    if (mode !== "plan" && !this.script.parsed) concerns.push(unclear());
    if (this.lacksWorkspace()) concerns.push(noWorkspace(places));
    if (mode === "plan" && this.script.writes.length > 0) {
      concerns.push({ kind: "mode", reason: approvalMessages.writesFile() });
    }
    if (mode === "suggest" && !this.isPlain()) {
      concerns.push({
        kind: "mode",
        reason: approvalMessages.suggestMode(),
      });
    }
    if (this.command.escalate === undefined && confinement && confinement.level !== "full") {
      const isSafe = this.isPlain() && (confinement.level === "partial" || this.avoidsStores());
      if (!isSafe) concerns.push({ kind: "sandbox", reason: confinement.gap });
    }
    return concerns;
  }

  /** Whether every part is read-only or allowed by a rule, as all that an allowed `uv run` starts is. */
  private isPlain(allowed = this.allowed): boolean {
    const passes = (part: Command) =>
      isReadOnlyCommand(part) ||
      allowed.part(part) ||
      (part.wrapper !== undefined && isRunner(part.wrapper.words));
    return (
      isTransparent(this.script) &&
      this.script.commands.every(passes) &&
      this.files.redirected.every((path) => path !== undefined && allowed.path(path, "write"))
    );
  }

  /** With nothing to hide them, a wildcard or a search of a parent folder could reach credentials. */
  private avoidsStores(allowed = this.allowed): boolean {
    const { script, locate, request } = this;
    const parts = script.commands.filter((part) => !allowed.part(part));
    const paths = [
      ...script.reads.map(({ target, trail }) => locate(target, trail)),
      ...parts.flatMap((part) => wordsRead(part).map((word) => locate(word, part.trail))),
      ...parts
        .filter(({ words }) => /^(rg|[ef]?grep)$/.test(programOf(words)))
        .map(({ trail }) => locate(here, trail)),
    ];
    const reaches = (path: string, store: string) =>
      /[*?[]/.test(path) ? store.startsWith(path.replace(/[*?[].*/s, "")) : isWithin(store, path);
    const stores = [...request.places.hidden, "/proc/"];
    return paths.every(
      (path) => path !== undefined && !stores.some((store) => reaches(path, store)),
    );
  }

  /** Other writes outside the workspace are left for the sandbox to stop. */
  private blockedPaths(): { path: string; access: Access; concern: Concern }[] {
    const { places } = this.request;
    const { read, changed, redirected } = this.files;
    const isScratch = (path: string) =>
      (isWithinAny(path, places.temp) || harmlessDevice.test(path)) &&
      !isWithin(path, places.workspace);
    const over = (paths: string[], access: Access) =>
      paths.flatMap((path) => {
        const concern = pathConcern(path, access, places);
        return concern && !(concern.kind !== "credentials" && isScratch(path))
          ? [{ path, access, concern }]
          : [];
      });
    const controls = known(changed).filter((path) => isProtected(path, places));
    return [...over(known(read), "read"), ...over([...known(redirected), ...controls], "write")];
  }

  private risks() {
    return (this.knownRisks ??= [
      ...risksOf(this.source, this.script, this.locate, this.request.places),
    ]);
  }

  private lacksWorkspace(): boolean {
    const { mode, places } = this.request;
    return mode !== "plan" && !isWithinAny(places.workspace, places.writable) && !this.isPlain();
  }
}
