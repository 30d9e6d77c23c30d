// Turns a session's mode and places into a sandbox round a command.
import { type Mode, OrcaError } from "#protocol";
import { sandboxMessages } from "#protocol/messages/daemon/sandbox";
import type { Children, RunResult } from "../../../base/children.ts";
import { findProgram } from "../../../base/find-program.ts";
import { joined } from "../../../base/phrases.ts";
import { withoutSecrets } from "../../../commands/environment.ts";
import type { Authority, Wrapped } from "../../../commands/launcher.ts";
import type { Confinement } from "../../../policy/findings.ts";
import type { Intent } from "../../../policy/intent.ts";
import { type WorkspaceSetup, isHidden, placesOf } from "../../../policy/places.ts";
import type { Boundary, Launch } from "../../../sandbox/boundary.ts";
import { type Detection, detectBackend, improvementOf } from "../../../sandbox/detect.ts";
import { limitsOf } from "../../../sandbox/limits.ts";
import type { Pass, NetworkPolicy } from "../../../sandbox/network/policy.ts";
import type { Check } from "../../../session/feature.ts";
import { hideDenied, withGitView } from "./denied.ts";
import { hintFor } from "./hints.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { testSandbox } from "./self-test.ts";
import { networkPolicyOf, withProxy } from "./network-policy.ts";

const TRIAL_TIMEOUT_MS = 20_000;

interface Services {
  children: Pick<Children, "run">;
  packageRoot: string;
  /** Asks the broker to hold a command to this network policy. */
  issuePass(networkPolicy: NetworkPolicy): Promise<Pass | undefined>;
  rootIdOf(sessionId: string): string;
}

type Sandbox = Detection & Layout;

export class Sandboxes {
  /** By the path of bwrap, or by nothing for a session that has none on its PATH. */
  private readonly detections = new Map<string | undefined, Promise<Detection>>();
  private readonly detected = new WeakMap<WorkspaceSetup, Promise<Detection>>();
  private readonly readOnly = new WeakMap<WorkspaceSetup, Promise<Sandbox>>();
  private readonly writing = new WeakMap<WorkspaceSetup, Promise<Sandbox>>();
  private readonly unsaved = new WeakMap<WorkspaceSetup, string[]>();
  private readonly released = new WeakSet<Intent>();

  constructor(private readonly services: Services) {}

  async confinement(setup: WorkspaceSetup, mode: Mode): Promise<Confinement> {
    const { backend, boundary, faults } = await this.sandboxOf(setup, mode);
    if (!backend)
      return { level: "none", gap: sandboxMessages.none({ faults: joined(faults, "clauses") }) };
    const gap = backend.gap?.(await this.asOfNow(setup, boundary));
    return gap ? { level: "partial", gap } : { level: "full" };
  }

  async existsFor(setup: WorkspaceSetup): Promise<boolean> {
    return (await this.detectionFor(setup)).backend !== undefined;
  }

  /** Makes these paths read-only for the setup's next commands. Gives whether the sandbox can. */
  async freeze(setup: WorkspaceSetup, mode: Mode, paths: string[]): Promise<boolean> {
    const { backend } = await this.sandboxOf(setup, mode);
    // One in a hidden folder must not be brought to light.
    this.unsaved.set(
      setup,
      paths.filter((path) => !isHidden(path, placesOf(setup))),
    );
    return backend?.canFreeze === true;
  }

  /** Lets the one call with this intent run outside the sandbox. */
  release(intent: Intent): void {
    this.released.add(intent);
  }

  isReleased(intent: Intent): boolean {
    return this.released.has(intent);
  }

  /** The launch inside the mode's sandbox, or nothing when this machine has none. */
  async wrap(
    { turn: setup, mode, intent }: Authority,
    launch: Launch,
    script: string,
  ): Promise<Wrapped | undefined> {
    const { backend, boundary, caches } = await this.sandboxOf(setup, mode);
    if (!backend) return undefined;
    caches?.prepareFor(script);
    const whole = await this.asOfNow(setup, boundary);
    const sessionId = setup.sessionId && this.services.rootIdOf(setup.sessionId);
    const networkPolicy = await networkPolicyOf(setup, { mode, intent, sessionId }, whole);
    const issued = this.services.issuePass(networkPolicy);
    const bare = { ...launch, env: withoutSecrets(setup, launch.env) };
    const { argv, env } = await withGitView(setup, whole, bare);
    const wrap = backend.enclose(whole);
    const pass = await issued;
    const proxied = pass?.proxyPort && withProxy(env, pass.proxyPort, backend.lacks !== undefined);
    const limits = limitsOf(setup.config);
    return {
      ...wrap({ argv, env: proxied || env }, { networkPolicy, pass, limits }),
      ticket: pass?.ticket,
      limits,
    };
  }

  /** A word for the model, when a command's output looks as if the sandbox stopped it. */
  async explain(
    setup: WorkspaceSetup,
    mode: Mode,
    output: string,
    failed: boolean,
  ): Promise<string | undefined> {
    const { backend, boundary } = await this.sandboxOf(setup, mode);
    return backend && hintFor(output, failed, mode, boundary);
  }

  /** Tries the backends afresh, so that a repair shows at once and later commands gain by it. */
  async check(setup: WorkspaceSetup): Promise<Check[]> {
    this.detections.clear();
    const detection = await this.detect(setup);
    const { backend, faults } = detection;
    const found = backend?.name ?? sandboxMessages.noneFound();
    const lacks = [...faults, backend?.lacks ?? []].flat();
    const status = backend && !backend.lacks ? "ok" : "warning";
    return [
      {
        name: "sandbox",
        status,
        detail: joined([found, ...lacks], "clauses"),
        fix: improvementOf(detection),
      },
      ...(backend ? await testSandbox(setup, (...trial) => this.runSelfTest(...trial)) : []),
    ];
  }

  /** For `orca doctor`: runs a program in the default mode's sandbox. */
  async runSelfTest(setup: WorkspaceSetup, argv: string[]): Promise<RunResult> {
    const authority = { turn: { ...setup, sessionId: "" }, mode: "auto-edit" as const };
    const program = await this.wrap(authority, { argv, env: setup.env }, "");
    if (!program) throw new OrcaError(sandboxMessages.stoppedWorking());
    const { children } = this.services;
    return children.run({ ...program, cwd: setup.workspace, timeoutMs: TRIAL_TIMEOUT_MS });
  }

  /** Never kept from the policy's look to the start, since files come and go while a user decides. */
  private asOfNow(setup: WorkspaceSetup, boundary: Layout["boundary"]): Promise<Boundary> {
    return hideDenied(setup, { ...boundary, frozen: this.unsaved.get(setup) ?? [] });
  }

  private detect(setup: WorkspaceSetup): Promise<Detection> {
    const bwrap = findProgram("bwrap", setup.env.PATH, placesOf(setup).writable);
    const { packageRoot, children } = this.services;
    const detection = this.detections.get(bwrap) ?? detectBackend(bwrap, packageRoot, children);
    this.detections.set(bwrap, detection);
    // A trial can fail for a passing reason, such as a full process table.
    void detection.then(({ backend }) => backend ?? this.detections.delete(bwrap));
    return detection;
  }

  private detectionFor(setup: WorkspaceSetup): Promise<Detection> {
    const detection = this.detected.get(setup) ?? this.detect(setup);
    this.detected.set(setup, detection);
    return detection;
  }

  /** Worked out once for each turn. */
  private sandboxOf(setup: WorkspaceSetup, mode: Mode): Promise<Sandbox> {
    const known = mode === "plan" ? this.readOnly : this.writing;
    const prepare = async () => ({
      ...(await this.detectionFor(setup)),
      ...(await layoutOf(setup, mode === "plan")),
    });
    const sandbox = known.get(setup) ?? prepare();
    known.set(setup, sandbox);
    return sandbox;
  }
}
