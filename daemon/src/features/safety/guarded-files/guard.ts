// Watches over one workspace's guarded files while sandboxed commands run in it.
import { dirname } from "node:path";
import { oneAtATime } from "../../../base/async.ts";
import type { Children } from "../../../base/children.ts";
import { getOrCreate } from "../../../base/maps.ts";
import { isWithin } from "../../../base/real-path.ts";
import { projectOf, repositoryOf } from "../../../base/repository.ts";
import { acceptSurvey } from "../../../policy/guarded/index.ts";
import { type Scope, Survey } from "../../../policy/guarded/survey.ts";
import type { Table } from "../../../store/store.ts";
import { inertGit } from "../../../workspace/read-git.ts";
import {
  type Baseline,
  type StoredBaseline,
  baselineOf,
  fromStored,
  summaryOf,
  toStored,
} from "./baseline.ts";
import { Folders } from "./folders.ts";
import { type Change, History } from "./history.ts";
import { type Outcome, revertChanges } from "./revert.ts";

const GIT_TIMEOUT_MS = 10_000;

/** The time in which one sandboxed command may write. */
export interface Watch {
  taskId: string;
  sessionId: string;
  workspace: string;
  since: number;
  /** The folders that its script names. */
  named: string[];
  /** Where git is found. */
  env: { PATH?: string; HOME?: string };
}

export interface Services {
  orcaHome: string;
  children: Children;
  baselines: Pick<Table<StoredBaseline>, "get" | "put">;
  /** Whether a sandboxed command ran in the project at any time between these two. */
  wasRunning: (project: string, from: number, to: number) => boolean;
}

export class Guard {
  readonly project: string;
  readonly folders: Folders;
  readonly watches = new Map<string, Watch>();
  usedAt = Date.now();
  /** How many watches it has opened. */
  opened = 0;
  private baseline: Baseline | undefined;
  /** The last one that was accepted. */
  private survey: Survey | undefined;

  constructor(
    readonly workspace: string,
    private readonly services: Services,
  ) {
    const stored = services.baselines.get([workspace]);
    this.baseline = stored && fromStored(stored);
    this.project = projectOf(workspace);
    this.folders = new Folders(workspace, stored?.scope.folders);
  }

  sharesFilesWith(workspace: string): boolean {
    return (
      isWithin(workspace, this.workspace) ||
      isWithin(this.workspace, workspace) ||
      projectOf(workspace) === this.project
    );
  }

  /** With no other command running, the files as they stand are the user's. */
  open(watch: Watch, scope: Scope): Promise<void> {
    return this.inTurn(async () => {
      if (this.watches.size === 0) {
        const whole = { ...scope, folders: this.folders.look(watch.named) };
        this.accept(this.currentSurvey(whole) ?? new Survey(whole));
      } else this.widen(watch.named);
      this.watches.set(watch.taskId, watch);
      this.opened += 1;
    });
  }

  /** Reverts the changes that are not allowed. Undefined if nothing has changed. */
  check(isUsers: (path: string) => boolean): Promise<Outcome | undefined> {
    return this.inTurn(async () => {
      const { baseline, services } = this;
      const watches = [...this.watches.values()];
      const [first] = watches;
      if (!baseline || !first) return undefined;
      const folders = this.folders.look(watches.flatMap(({ named }) => named));
      const scope = { ...baseline.scope, folders };
      if (this.currentSurvey(scope)) return undefined;
      const outcome = await revertChanges({
        orcaHome: services.orcaHome,
        scope,
        baseline,
        since: first.since,
        isUsers,
        isGits: this.historian(first),
      });
      if (outcome.survey) this.accept(outcome.survey);
      return outcome;
    });
  }

  /** Takes in the repositories that a script names and no running command has made. */
  private widen(named: string[]): void {
    const { baseline } = this;
    if (!baseline) return;
    const folders = this.folders.look(named);
    if (folders.length === baseline.scope.folders.length || !this.survey?.isCurrent()) return;
    this.accept(new Survey({ ...baseline.scope, folders }));
  }

  /** Worktrees share their repository's files. */
  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    return oneAtATime(`guarded files of ${this.project}`, work);
  }

  private currentSurvey(scope: Scope): Survey | undefined {
    const { survey } = this;
    const isSame = survey && JSON.stringify(survey.scope) === JSON.stringify(scope);
    return isSame && survey.isCurrent() ? survey : undefined;
  }

  private accept(survey: Survey): void {
    acceptSurvey(survey);
    if (survey === this.survey) return;
    const last = this.baseline;
    this.survey = survey;
    this.baseline = baselineOf(survey, last);
    if (!last || summaryOf(last) !== summaryOf(this.baseline))
      this.services.baselines.put([this.workspace], toStored(this.baseline));
  }

  private historian({ env }: Watch): (change: Change) => Promise<boolean> {
    const { children, wasRunning } = this.services;
    const histories = new Map<string, History>();
    return async (change) => {
      const repository = repositoryOf(dirname(change.path));
      if (!repository) return false;
      const git = async (args: string[], stdin?: string) => {
        const all = [`--git-dir=${repository.gitDir}`, "--no-replace-objects", ...args];
        const spec = { ...inertGit(all, env, this.workspace), cwd: "/", stdin };
        const result = await children.run({ ...spec, timeoutMs: GIT_TIMEOUT_MS }).catch(() => {});
        return result?.exitCode === 0 ? result.stdout.toString() : undefined;
      };
      const history = getOrCreate(
        histories,
        repository.gitDir,
        () => new History(repository, git, (from, to) => wasRunning(this.project, from, to)),
      );
      return history.explains(change);
    };
  }
}
