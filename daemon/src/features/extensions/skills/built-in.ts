import codeReview from "./built-in/code-review.md";
import debugging from "./built-in/debugging.md";
import documentation from "./built-in/documentation.md";
import frontend from "./built-in/frontend.md";
import git from "./built-in/git.md";
import performance from "./built-in/performance.md";
import refactoring from "./built-in/refactoring.md";
import security from "./built-in/security.md";
import testing from "./built-in/testing.md";

/** The descriptions are here and not in front matter, so that a plain run never loads a YAML parser. */
export const builtInSkills: Record<string, [description: string, body: string]> = {
  "code-review": ["reviewing a change", codeReview],
  debugging: ["a bug that resists a first look", debugging],
  documentation: ["writing docs", documentation],
  frontend: ["building a web UI", frontend],
  git: ["commits, conflicts, history", git],
  performance: ["making code faster", performance],
  refactoring: ["restructuring code", refactoring],
  security: ["auditing or hardening", security],
  testing: ["designing tests", testing],
};
