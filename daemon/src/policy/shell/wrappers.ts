// Programs that run other programs.
import {
  type Word,
  afterOptions,
  fromSubcommand,
  isOption,
  programOf,
  unknownWord,
} from "./words.ts";

interface Wrapper {
  /** Its options that take a value. */
  valued?: RegExp;
  /** How many operands come before the command. */
  operands?: number;
}

const npx = { valued: /^(-p|--package)$/ };
const wrappers = new Map<string, Wrapper>(
  Object.entries({
    builtin: {},
    bunx: npx,
    busybox: {},
    chroot: { operands: 1 },
    command: {},
    coproc: {},
    doas: { valued: /^-[uC]$/ },
    env: { valued: /^(-[uC]|--unset|--chdir)$/ },
    exec: { valued: /^-a$/ },
    flock: { valued: /^(-[wE]|--timeout)$/, operands: 1 },
    ionice: { valued: /^(-[cn]|--class|--classdata)$/ },
    nice: { valued: /^(-n|--adjustment)$/ },
    nohup: {},
    npx,
    setsid: {},
    stdbuf: { valued: /^-[ioe]$/ },
    strace: { valued: /^-[eopsu]$/ },
    sudo: { valued: /^(-[ugCDhpRTU]|--user|--group|--chdir)$/ },
    taskset: { operands: 1 },
    time: { valued: /^(-[fo]|--format|--output)$/ },
    timeout: { valued: /^(-[ks]|--kill-after|--signal)$/, operands: 1 },
    xargs: { valued: /^(-[adEILnPs]|--(arg-file|delimiter|max-args|max-procs|max-chars))$/ },
  }),
);

/** By program, the subcommands that run a program in the project's environment. */
const runners = new Map(
  Object.entries({
    bun: ["x"],
    bundle: ["exec"],
    npm: ["exec", "x"],
    pdm: ["run"],
    pipenv: ["run"],
    pnpm: ["exec", "dlx"],
    poetry: ["run"],
    uv: ["run"],
    yarn: ["exec", "dlx"],
  }),
);
const runnerOptions = /^(-p|--(package|python|with|extra|group|project|directory|env-file))$/;

export const isRunner = (words: Word[]): boolean =>
  /^(np|bun)x$/.test(programOf(words)) ||
  runners.get(programOf(words))?.includes(fromSubcommand(words)[0]?.text ?? "") === true;

export const isShell = (program: string): boolean => /^(ba|da|z|k|a|fi)?sh$/.test(program);

/** The commands that this one starts with its own arguments. */
export function wrappedCommands(words: Word[]): Word[][] {
  const program = programOf(words);
  const args = words.slice(1);
  if (program === "find") return commandsOfFind(args);
  const wrapper = wrappers.get(program);
  if (!wrapper && isRunner(words)) {
    const command = afterOptions(fromSubcommand(words).slice(1), runnerOptions);
    return command.length > 0 ? [command] : [];
  }
  if (!wrapper || (program === "command" && /^-[vV]$/.test(args[0]?.text ?? ""))) return [];
  const rest = afterOptions(args, wrapper.valued).slice(wrapper.operands);
  const start = rest.findIndex((word) => !/^(\w+=|-$)/.test(word.text));
  if (start < 0) return [];
  return [program === "xargs" ? [...rest.slice(start), unknownWord] : rest.slice(start)];
}

function commandsOfFind(args: Word[]): Word[][] {
  return args.flatMap((word, index) => {
    if (!/^-(exec|ok)(dir)?$/.test(word.text)) return [];
    const rest = args.slice(index + 1);
    const end = rest.findIndex(
      ({ text }, at) => text === ";" || (text === "+" && rest[at - 1]?.text === "{}"),
    );
    const command = end < 0 ? rest : rest.slice(0, end);
    return [
      command.map((each) => (each.text.includes("{}") ? { ...each, kind: "computed" } : each)),
    ];
  });
}

/** The arguments that this command runs as shell code, as in `sh -c CODE` and `eval CODE`. */
export function wrappedCode(words: Word[]): Word[] {
  const program = programOf(words);
  const args = words.slice(1);
  const after = (option: RegExp) => {
    const index = args.findIndex(({ text }) => option.test(text));
    return index < 0 ? [] : args.slice(index + 1);
  };
  if (isShell(program) || ["su", "flock", "script", "npx"].includes(program)) {
    return afterOptions(after(/^(-[a-zA-Z]*c[a-zA-Z]*|--command)$/), /^-[a-z]*o$/).slice(0, 1);
  }
  if (program === "eval") return args;
  if (program === "env") return after(/^(-S|--split-string)$/);
  if (program === "watch") return afterOptions(args, /^(-n|--interval)$/);
  return program === "trap" ? afterOptions(args).slice(0, 1) : [];
}

/** Whether it is an interpreter that takes its program from standard input. */
export function runsItsInput(words: Word[]): boolean {
  const program = programOf(words);
  if (!isShell(program) && !/^(python[\d.]*|node|perl|ruby|php)$/.test(program)) return false;
  const args = words.slice(1);
  if (isShell(program) && args.some(({ text }) => text === "-s")) return true;
  const file = args.find((word) => !isOption(word));
  const namesModule = args.some(({ text }) => /^-m./.test(text));
  return file ? /^(-|\/dev\/stdin)$/.test(file.text) : !namesModule;
}
