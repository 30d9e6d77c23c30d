// Valid code that a grammar does not take. An error beside one of these proves nothing.

const scripts = [
  /(?<!&)&(?!&)/, // In JSX text and attributes
  /\b(class|for)=/,
  /\bwith\s*\{/,
  /\bimport (defer|source) /,
];

const types = [
  /\bexport type \*/,
  /\bimport\(/,
  /[<,]\s*(in|out) \w/,
  />`/, // A tagged template with type arguments
  /^\s*global \{/m,
  /^\s*<\w[^\n]*>\(/m, // An overload that follows no semicolon
];

const gaps: Record<string, RegExp[]> = {
  javascript: [...scripts, /\b(import|export) type\b/],
  typescript: [...scripts.slice(2), ...types],
  tsx: [...scripts, ...types],
  python: [/\b(def|class|type) \w+\[[^\]]*=/, /\\$/m],
  go: [/\bnew\(/],
  rust: [/\bsafe (fn|static)\b/, /~/],
  java: [/\bimport module\b/, /\b(instanceof|case) \w+\.[\w.]+\(/],
  "c-sharp": [/\bextension\s*[(<]/, /\?[.[][^=\n]*[^=!<>]=[^=>]/, /^\s*#(if|el|endif)/m],
  php: [/\|>/],
  bash: [/<</, /<>/, /\d#/, /\$\{[^}]*[:!]/, /\[ "\$\w+" "/, /\bfor \w+ do\b/],
  // The grammar sees macros unexpanded, and reads C as C++.
  cpp: [
    /\b[A-Z][A-Z\d_]{2,}|\b_\w|\bva_arg\b|\brestrict\b|\bdelete\b/,
    /^\s*#\s*(if|el|endif)/m,
    /\\$/m,
  ],
};

export const mayBeGap = (grammar: string, lines: string): boolean =>
  gaps[grammar]?.some((pattern) => pattern.test(lines)) === true;
