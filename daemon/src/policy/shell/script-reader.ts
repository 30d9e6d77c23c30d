// Takes a shell command apart.
import { type Parse, type SyntaxNode, childrenOf, parserFor } from "../../base/tree-sitter.ts";
import { withDollarsEscaped } from "./dollars.ts";
import { hasSubstitution, withHereStrings } from "./heredocs.ts";
import {
  delimiterOf,
  inlineInput,
  isAssignment,
  isPipedTo,
  isRedirect,
  redirectsAfter,
  strayArguments,
  substitutionsIn,
  textOutside,
  textOutsideSubstitutions,
} from "./nodes.ts";
import type { Command, Script, Trail } from "./script-shapes.ts";
import { afterOptions, programOf, textOf, unknownWord, wordOf } from "./words.ts";
import { isShell, runsItsInput, wrappedCode, wrappedCommands } from "./wrappers.ts";

export const MAX_SCRIPT_LENGTH = 256 * 1024;
const MAX_DEPTH = 200;
const MAX_TRAIL = 32;
const streams = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/;

/** The grammar splits a word at a line continuation or a carriage return, where the shell does not. */
const splitsDifferently = /[^\s|&;]\\\n\S|\r/;

class ScriptReader {
  readonly script: Script = {
    commands: [],
    writes: [],
    reads: [],
    variables: new Map(),
    parsed: true,
    computesCode: false,
    altersShell: false,
  };
  private depth = 0;
  private trail: Trail = [];
  /** Of the command whose code is being read, as in `sh -c`. */
  private isFed = false;

  constructor(private readonly parse: Parse) {}

  read(source: string, mayEscape = true): void {
    if (source.length > MAX_SCRIPT_LENGTH) {
      this.script.parsed = false;
      return;
    }
    this.parse(source, (root) => {
      if (root.hasError && this.readWithHereStrings(source)) return;
      const escaped = root.hasError && mayEscape ? withDollarsEscaped(source, root) : source;
      if (escaped !== source) return this.read(escaped, false);
      if (root.hasError) this.script.parsed = false;
      this.visit(root);
    });
  }

  /** Returns false, having read nothing, if that is no help. */
  private readWithHereStrings(source: string): boolean {
    const { text, offsets } = withHereStrings(source);
    return (
      offsets.length > 0 &&
      this.parse(text, (root) => {
        const isRedirectAt = (offset: number) => root.descendantForIndex(offset)?.type === "<<<";
        if (root.hasError || !offsets.every(isRedirectAt)) return false;
        this.visit(root);
        return true;
      })
    );
  }

  private noteValues(node: SyntaxNode, nameField: string): void {
    const { variables } = this.script;
    const name = node.childForFieldName(nameField)?.text ?? "";
    const values = node
      .childrenForFieldName("value")
      .map((each) => (each ? wordOf(each).text : ""));
    // An addition, an empty value or a loop over the arguments leaves it unknown.
    const isPlain = values.length > 0 && node.child(1)?.type !== "+=";
    if (!variables.has(name)) variables.set(name, []);
    for (const value of isPlain ? values : ["$?"]) variables.get(name)?.push(value);
  }

  /** Bounds the recursion, whatever the nesting of the input. */
  private deeper(work: () => void): void {
    if (++this.depth > MAX_DEPTH) this.script.parsed = false;
    else work();
    this.depth--;
  }

  private visit(node: SyntaxNode): void {
    const { script } = this;
    switch (node.type) {
      case "command":
        this.readCommand(node);
        break;
      case "file_redirect":
        this.readRedirect(node);
        break;
      case "heredoc_body":
        if (/['"\\]/.test(delimiterOf(node))) return;
        // The grammar misses backticks here, and substitutions on indented lines.
        if (hasSubstitution(textOutsideSubstitutions(node))) script.parsed = false;
        break;
      case "word":
      case "regex":
      case "extglob_pattern":
        if (hasSubstitution(node.text)) script.parsed = false;
        break;
      case "command_substitution":
        if (/^`.*\\`/s.test(node.text)) script.parsed = false;
        break;
      case "variable_assignment":
        if (node.parent?.type === "command") break;
        script.altersShell = true;
        this.noteValues(node, "name");
        break;
      case "for_statement":
        this.noteValues(node, "variable");
        // Upper-case names, such as PATH, mean something to the shell and its children.
        if (/[A-Z]|^path$/.test(node.childForFieldName("variable")?.text ?? "")) {
          script.altersShell = true;
        }
        break;
      // Arithmetic evaluates the contents of variables, and so do subscripts and `${x@P}`.
      case "arithmetic_expansion":
        if (!/^\$\(\([\d\s+\-*/%()]*\)\)$/.test(node.text)) script.altersShell = true;
        break;
      case "expansion":
        if (!/^\$\{#?\w+((:?[-+]|##?|%%?)[^}]*)?\}$/.test(node.text)) script.altersShell = true;
        break;
      case "test_command":
      case "compound_statement":
        if (/^\(\(|^\[\[.*\s-(eq|ne|[lg][te])\s|^\[.*\s-v\s/s.test(node.text))
          script.altersShell = true;
        // Inside `[ ]`, the shell takes `>` for a redirect and the grammar for a comparison.
        if (/^\[ [^"']*[^\\]>/.test(textOutside(node, substitutionsIn(node))))
          script.parsed = false;
        break;
      case "c_style_for_statement":
      case "declaration_command":
      case "function_definition":
      case "unset_command":
        script.altersShell = true;
        break;
    }
    const { trail } = this;
    this.deeper(() => childrenOf(node).forEach((child) => this.visit(child)));
    if (/^subshell$|_substitution$/.test(node.type)) this.trail = trail;
  }

  private readCommand(node: SyntaxNode): void {
    const children = childrenOf(node);
    const redirects = [...children, ...redirectsAfter(node)].filter(isRedirect);
    const own = children.filter((child) => !isRedirect(child) && !isAssignment(child));
    const nodes = [...own, ...redirects.flatMap(strayArguments)];
    const words = nodes.map(wordOf);
    if (splitsDifferently.test(textOutside(node, children))) this.script.parsed = false;
    const assignments = children.filter(isAssignment).map((child) => child.text);
    const input = redirects.flatMap(inlineInput).at(-1);
    const isFed =
      input === undefined
        ? this.isFed || isPipedTo(node) || redirects.some(({ text }) => text.startsWith("<"))
        : /(`|\$\() *(curl|wget)\b/.test(input);
    this.add({ words, assignments, trail: this.trail, isFed }, input);
  }

  private add(command: Command, input: string | undefined): void {
    const { script } = this;
    const { words } = command;
    script.commands.push(command);
    const program = programOf(words);
    if (words[0] && words[0].kind !== "literal" && !/^([\w.+-]+|\[)$/.test(program)) {
      script.computesCode = true;
    }
    if (/^(cd|pushd|popd)$/.test(program)) {
      const [folder = unknownWord] = afterOptions(words.slice(1));
      const isKnown = folder.text !== "-" && this.trail.length < MAX_TRAIL;
      this.trail = isKnown ? [...this.trail, folder] : [unknownWord];
    }
    const code = wrappedCode(words);
    if (code.some((word) => word.kind === "computed")) script.computesCode = true;
    const { isFed } = this;
    this.isFed = command.isFed;
    this.deeper(() => {
      if (code.length > 0) this.read(textOf(code));
      else if (isShell(program) && runsItsInput(words)) {
        if (input === undefined) script.computesCode = true;
        else this.read(input);
      }
      for (const inner of wrappedCommands(words))
        this.add({ ...command, words: inner, assignments: [], wrapper: command }, input);
    });
    this.isFed = isFed;
  }

  private readRedirect(node: SyntaxNode): void {
    const target = node.childForFieldName("destination");
    if (!target || target.type === "process_substitution") return;
    const operator = node.children.find((child) => child && !child.isNamed)?.type ?? "";
    const word = wordOf(target);
    const copiesDescriptor = operator.endsWith("&") && /^(\d+-?|-)$/.test(word.text);
    if (copiesDescriptor || operator.endsWith("&-") || streams.test(word.text)) return;
    // Bash opens a connection for these names, whichever way the arrow points.
    const isRead = !operator.includes(">") && !/^\/dev\/(tcp|udp)\//.test(word.text);
    (isRead ? this.script.reads : this.script.writes).push({ target: word, trail: this.trail });
  }
}

export async function readScript(source: string): Promise<Script> {
  const reader = new ScriptReader(await parserFor("bash"));
  reader.read(source);
  return reader.script;
}
