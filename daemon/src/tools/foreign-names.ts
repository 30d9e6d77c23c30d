// What Claude Code, Codex, Gemini CLI and opencode call Orca's tools and their parameters.
// Models are trained in those harnesses, and fall back on their words.
import { isObject, jsonOrNothing } from "#protocol";
import { shellWord } from "../base/text.ts";

export type Arguments = Record<string, unknown>;

/** Orca's arguments for a value, or nothing when Orca cannot do what it asks. */
type Conversion = (value: unknown, given: Arguments) => Arguments | undefined;

/** By a parameter's name, at any depth: Orca's name for it, or how its value converts. */
export type Vocabulary = Record<string, string | Conversion>;

/** Case and separators do not tell names apart: `filePath` is `file_path`, and `-i` is `i`. */
export const spelling = (name: string): string => name.toLowerCase().replaceAll(/[-_ ]/g, "");

const isTrue = (value: unknown) => /^(true|1)$/i.test(String(value));
const all = (names: string, meaning: string | Conversion): Vocabulary =>
  Object.fromEntries(names.split(" ").map((name) => [name, meaning]));

/** It changes neither what the call does nor what it finds. */
const remark: Conversion = () => ({});
/** Orca always acts as these values ask, and cannot act otherwise. */
const only =
  (values: RegExp): Conversion =>
  (value) =>
    values.test(String(value)) ? {} : undefined;
const when =
  (meaning: (given: Arguments) => Arguments): Conversion =>
  (value, given) =>
    isTrue(value) ? meaning(given) : {};

/** The list may have come as a string of JSON. */
const ofList =
  (meaning: (list: unknown[]) => Arguments | undefined): Conversion =>
  (value) => {
    const list = typeof value === "string" ? jsonOrNothing(value) : value;
    return Array.isArray(list) ? meaning(list) : undefined;
  };

const PATH = all("file_path absolute_path target_file notebook_path filename file", "path");
const FOLDER = all("dir_path directory dir folder", "path");
const TASK = all("id session_id bash_id shell_id target agent_id", "task_id");
const IGNORED_FILES = { respect_git_ignore: only(/true/i), respect_gemini_ignore: remark };
const PAGING = all("limit max_results total_max_matches", "head_limit");
/** Orca bounds each result by itself. */
const RESULT_SIZE = all("max_output_tokens allow_large", remark);

/** Long enough to show a server's first error. */
const BACKGROUND_YIELD_MS = 1000;

const escalation = ({ justification, description }: Arguments) => ({
  escalate: justification ?? description ?? "No reason was given.",
});

/** Codex's `shell` takes a program and its arguments. */
function commandLine(argv: unknown[]): Arguments {
  const words = argv.map(String);
  const [program = "", option = "", script] = words;
  if (program === "apply_patch") return { command: `apply_patch <<'EOF'\n${option}\nEOF` };
  const isScript = words.length === 3 && /(^|\/)(ba|z)?sh$/.test(program) && /^-l?c$/.test(option);
  return { command: isScript ? script : words.map(shellWord).join(" ") };
}

function lineRange(first: unknown, last: unknown): Arguments {
  const offset = Number(first ?? 1) || 1;
  return { offset, ...(Number(last) !== -1 && { limit: Number(last) - offset + 1 }) };
}

const outputs: Record<string, string> = { content: "lines", files_with_matches: "files" };
const planStatuses: Record<string, string> = { blocked: "pending", done: "completed" };
const isCancelled = (step: unknown) => isObject(step) && step.status === "cancelled";

const TABLE: Record<string, { names: string; parameters: Vocabulary }> = {
  read_file: {
    names: "Read NotebookRead view_image LS list list_directory list_dir",
    parameters: {
      ...PATH,
      ...FOLDER,
      ...RESULT_SIZE,
      start_line: "offset",
      end_line: (last, { offset }) => lineRange(offset, last),
      view_range: ofList(([first, last]) => lineRange(first, last)),
      pages: (pages) => ({ pages: [pages].flat().join() }),
    },
  },
  write_file: { names: "Write", parameters: { ...PATH, ...all("contents file_text", "content") } },
  edit: {
    names: "MultiEdit NotebookEdit replace str_replace edit_file",
    parameters: {
      ...PATH,
      ...all("old_string old_str", "old_text"),
      ...all("new_string new_str", "new_text"),
      allow_multiple: "replace_all",
    },
  },
  apply_patch: { names: "patch", parameters: all("patch patch_text", "input") },
  glob: {
    names: "",
    parameters: {
      ...FOLDER,
      ...PAGING,
      ...IGNORED_FILES,
      glob: "pattern",
      case_sensitive: only(/true/i),
    },
  },
  grep: {
    names: "grep_search grep_files search_file_content",
    parameters: {
      ...PATH,
      ...FOLDER,
      ...PAGING,
      ...IGNORED_FILES,
      ...all("query regex", "pattern"),
      ...all("include include_pattern", "glob"),
      ...all("-i case_insensitive", "ignore_case"),
      ...all("-o no_ignore", only(/false/i)),
      "-A": "after",
      "-B": "before",
      "-C": "context",
      "-n": remark,
      fixed_strings: "fixed",
      case_sensitive: (value) => ({ ignore_case: !isTrue(value) }),
      names_only: when(() => ({ output: "files" })),
      output_mode: "output",
      output: (mode) => ({ output: outputs[String(mode)] ?? mode }),
    },
  },
  bash: {
    names: "shell shell_command exec_command run_shell_command local_shell container.exec",
    parameters: {
      ...RESULT_SIZE,
      ...all("cwd directory dir_path working_directory", "workdir"),
      ...all(
        "run_in_background is_background background",
        when(() => ({ yield_time_ms: BACKGROUND_YIELD_MS })),
      ),
      ...all("dangerouslyDisableSandbox with_escalated_permissions", when(escalation)),
      // The environment is already that of the user's login, and Orca proposes its own rules.
      ...all("login prefix_rule", remark),
      ...all("host domains allowed_domains allowed_hosts", "hosts"),
      cmd: "command",
      // `[ "x" ]` is JSON, and a command too.
      command: (value, given) =>
        String(value).startsWith("[ ") ? undefined : ofList(commandLine)(value, given),
      escalate: (value, given) =>
        /^(true|false)$/i.test(String(value)) ? when(escalation)(value, given) : undefined,
      // The harnesses mean milliseconds, but nobody gives a command less than a second.
      timeout: (time) => ({ timeout_ms: Number(time) * (Number(time) < 1000 ? 1000 : 1) }),
      tty: when(() => ({ terminal: "pty" })),
      shell: only(/(^|\/)(ba)?sh$/),
      sandbox_permissions: (wanted, given) => (wanted === "use_default" ? {} : escalation(given)),
    },
  },
  task_send_input: {
    names: "write_stdin",
    parameters: { ...TASK, ...RESULT_SIZE, ...all("input text", "chars") },
  },
  task_read_output: { names: "BashOutput", parameters: { ...TASK, filter: "pattern" } },
  task_wait: {
    names: "TaskOutput wait_agent",
    parameters: {
      ...all("task_id targets ids", "task_ids"),
      ...all("timeout timeout_ms", "wait_ms"),
      block: (waits) => (isTrue(waits) ? {} : { wait_ms: 0 }),
    },
  },
  task_stop: { names: "KillShell KillBash close_agent", parameters: TASK },
  subagent: {
    names: "Task Agent spawn_agent",
    parameters: {
      run_in_background: "background",
      agent_type: "subagent_type",
      ...all("resume task_id", "resume_from"),
      name: remark,
      fork_context: only(/false/i),
      message: (prompt, { description = prompt }) => ({ prompt, description, background: true }),
    },
  },
  subagent_message: { names: "send_input", parameters: { ...TASK, interrupt: only(/false/i) } },
  update_plan: {
    names: "TodoWrite write_todos",
    parameters: {
      ...all("content description", "step"),
      ...all("id priority activeForm", remark),
      todos: "plan",
      plan: ofList((steps) => ({ plan: steps.filter((step) => !isCancelled(step)) })),
      status: (status) => ({ status: planStatuses[String(status)] ?? status }),
    },
  },
  ask_user_question: {
    names: "ask_user request_user_input question",
    parameters: { ...all("id placeholder", remark), multiple: "multiSelect", type: only(/choice/) },
  },
  read_skill: { names: "Skill activate_skill", parameters: all("skill name", "id") },
  web_fetch: {
    names: "",
    parameters: {
      // The whole page comes back, so the question about it is only a remark. Gemini's holds the URL.
      prompt(text, { url }) {
        const [first, second] = new Set(String(text).match(/https?:\/\/[^\s"<>]*[\w/=]/g));
        return url ? {} : second ? undefined : { url: first };
      },
      format: only(/markdown|text/),
      timeout: remark,
    },
  },
  web_search: { names: "google_web_search", parameters: {} },
  find_tools: { names: "ToolSearch tool_search", parameters: {} },
  list_mcp_resources: { names: "ListMcpResourcesTool", parameters: {} },
  read_mcp_resource: { names: "ReadMcpResourceTool", parameters: {} },
  call_tool: {
    names: "",
    parameters: { ...all("tool tool_name", "name"), ...all("args input parameters", "arguments") },
  },
};

const toolBySpelling = new Map(
  Object.entries(TABLE).flatMap(([tool, { names }]) =>
    `${tool} ${names}`
      .trim()
      .split(" ")
      .map((name) => [spelling(name), tool] as const),
  ),
);

/** Orca's name for a tool, if the table has it. */
export const orcaNameOf = (name: string): string | undefined => toolBySpelling.get(spelling(name));

export const vocabularyOf = (tool: string): Vocabulary => TABLE[tool]?.parameters ?? {};

/** A comment on a call, which any tool may ignore. */
export const isRemark = (parameter: string): boolean =>
  /^(description|explanation|instruction|justification|reason(ing)?|thought|comment|purpose)$/i.test(
    parameter,
  );

/** The kinds of subagent, by their `spelling`. */
export const foreignAgents = new Map([
  ...["generalpurpose", "generalist", "default", "worker"].map(
    (name) => [name, "general"] as const,
  ),
  ...["explore", "plan", "codebaseinvestigator"].map((name) => [name, "explorer"] as const),
]);
