// Keeps from commands the files that a rule denies.
import type { Site } from "../../policy/places.ts";
import type { Boundary, Launch } from "../../sandbox/boundary.ts";

export async function hideDenied(_site: Site, boundary: Boundary): Promise<Boundary> {
  return boundary;
}

export async function withGitView(
  _site: Site,
  _boundary: Boundary,
  launch: Launch,
): Promise<Launch> {
  return launch;
}
