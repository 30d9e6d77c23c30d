// Turns a session's mode and places into a sandbox round a command.
import type { Mode } from "#protocol";
import type { Children } from "../../base/children.ts";
import { findProgram } from "../../base/find-program.ts";
import { withoutSecrets } from "../../commands/environment.ts";
import type { Confinement } from "../../policy/findings.ts";
import type { Intent } from "../../policy/intent.ts";
import { type Site, isHidden, placesOf } from "../../policy/places.ts";
import type { Launch } from "../../sandbox/boundary.ts";
import { type Detection, detectBackend, improvementOf } from "../../sandbox/detect.ts";
import { hideDenied, withGitView } from "./denied.ts";
import { type Layout, layoutOf } from "./layout.ts";

const writeDenied = /read-only file system|\bEROFS\b|\.git\/config.*(busy|not permitted)/i;
const accessDenied =
  /permission denied|operation not permitted|\bEACCES\b|\bEPERM\b|no new privileges/i;
const socketHidden =
  /docker daemon|docker\.sock|connect to.* bus|tmux-\d+|authentication agent|host key verification/i;
/** What gh, aws, gcloud, kubectl, git and gpg say when their store is hidden. */
const loggedOut =
  /please run: +gh auth login|unable to locate credentials|do not currently have an active account|server localhost:8080 was refused|could not read username for|gpg failed to sign|permission denied \(publickey/i;
/** A failed `pkill` or `lsof` says nothing, and shows only when the old server still has its port. */
const unseenProcess = /kill.*no such process|EADDRINUSE|address already in use/i;
const offline =
  /network is unreachable|could not resolve|name resolution|EAI_AGAIN|ENETUNREACH|ENOTFOUND|ECONNREFUSED|(couldn't|failed to) connect/i;

type Sandbox = Detection & Layout;

export class Sandboxes {
  /** By the path of bwrap, or by nothing for a session that has none on its PATH. */
  private readonly detections = new Map<string | undefined, Promise<Detection>>();
  private readonly detected = new WeakMap<Site, Promise<Detection>>();
  private readonly readOnly = new WeakMap<Site, Promise<Sandbox>>();
  private readonly writing = new WeakMap<Site, Promise<Sandbox>>();
  private readonly unsaved = new WeakMap<Site, string[]>();
  private readonly released = new WeakSet<Intent>();

  constructor(private readonly children: Pick<Children, "run">) {}

  async confinement(site: Site, mode: Mode): Promise<Confinement> {
    const { backend, boundary, faults } = await this.sandboxOf(site, mode);
    if (!backend) return { level: "none", gap: `There is no sandbox: ${faults.join("; ")}.` };
    const gap = backend.gap?.(await hideDenied(site, boundary));
    return gap ? { level: "partial", gap } : { level: "full" };
  }

  async existsFor(site: Site): Promise<boolean> {
    return (await this.detectionFor(site)).backend !== undefined;
  }

  /** Makes these paths read-only for the site's next commands. Gives whether the sandbox can. */
  async freeze(site: Site, mode: Mode, paths: string[]): Promise<boolean> {
    const { backend } = await this.sandboxOf(site, mode);
    // One in a hidden folder must not be brought to light.
    this.unsaved.set(
      site,
      paths.filter((path) => !isHidden(path, placesOf(site))),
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
  async wrap(site: Site, mode: Mode, launch: Launch, script: string): Promise<Launch | undefined> {
    const { backend, boundary, caches } = await this.sandboxOf(site, mode);
    if (!backend) return undefined;
    caches?.prepareFor(script);
    const frozen = [...boundary.frozen, ...(this.unsaved.get(site) ?? [])];
    const whole = await hideDenied(site, { ...boundary, frozen });
    const env = withoutSecrets(site, launch.env);
    return backend.wrap(whole, await withGitView(site, whole, { ...launch, env }));
  }

  /** A word for the model, when a command's output looks as if the sandbox stopped it. */
  async explain(
    site: Site,
    mode: Mode,
    output: string,
    failed: boolean,
  ): Promise<string | undefined> {
    // A pipe to `tail` hides the exit code.
    const plainSigns = [writeDenied, loggedOut, /: permission denied$/im];
    if (!failed && !plainSigns.some((sign) => sign.test(output))) return undefined;
    const { backend, boundary } = await this.sandboxOf(site, mode);
    if (backend?.name === "bubblewrap" && unseenProcess.test(output))
      return "In the sandbox, a command sees only its own processes. Use task_stop to end another.";
    const wasStopped =
      [
        writeDenied,
        accessDenied,
        socketHidden,
        loggedOut,
        ...(boundary.network ? [] : [offline]),
      ].some((sign) => sign.test(output)) ||
      (/no such file|ENOENT/i.test(output) &&
        boundary.hidden.some((path) => output.includes(path)));
    if (!backend || !wasStopped) return undefined;
    if (mode === "plan")
      return "The sandbox may have stopped this: in plan mode, commands are read-only and offline.";
    return (
      `The sandbox may have stopped this: it allows writes only in the workspace (not to git's hooks or config), temp and package caches, and hides credentials and system sockets${boundary.network ? "" : " and the network"}. ` +
      "If the command needs more, run it again with `escalate` set to the reason, which asks the user."
    );
  }

  /** Tries the backends afresh, so that a repair shows at once and later commands gain by it. */
  async check(site: Site): Promise<{ status: "ok" | "warning"; detail: string; fix?: string }> {
    this.detections.clear();
    const detection = await this.detect(site);
    const { backend, faults } = detection;
    const found = backend
      ? `${backend.name}: ${backend.enforces}`
      : "none, so only plainly read-only commands run unasked";
    return {
      status: faults.length > 0 ? "warning" : "ok",
      detail: [found, ...faults].join("; "),
      fix: improvementOf(detection),
    };
  }

  private detect(site: Site): Promise<Detection> {
    const bwrap = findProgram("bwrap", site.env.PATH, placesOf(site).writable);
    const detection = this.detections.get(bwrap) ?? detectBackend(bwrap, this.children);
    this.detections.set(bwrap, detection);
    // A trial can fail for a passing reason, such as a full process table.
    void detection.then(({ backend }) => backend ?? this.detections.delete(bwrap));
    return detection;
  }

  private detectionFor(site: Site): Promise<Detection> {
    const detection = this.detected.get(site) ?? this.detect(site);
    this.detected.set(site, detection);
    return detection;
  }

  /** Worked out once for each turn. */
  private sandboxOf(site: Site, mode: Mode): Promise<Sandbox> {
    const known = mode === "plan" ? this.readOnly : this.writing;
    const prepare = async () => ({
      ...(await this.detectionFor(site)),
      ...(await layoutOf(site, mode === "plan")),
    });
    const sandbox = known.get(site) ?? prepare();
    known.set(site, sandbox);
    return sandbox;
  }
}
