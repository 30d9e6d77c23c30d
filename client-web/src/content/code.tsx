import { useEffect, useState } from "preact/hooks";
import { texts } from "#protocol/messages/app/content";
import { useApp } from "../app/index.ts";
import { IconButton } from "../ui/index.ts";
import type { Span } from "./grammars.ts";
import { useHighlight } from "./highlight.ts";
import "./code.css";

const COPIED_MS = 1500;

export function CopyButton({ text, label = texts.copy() }: { text: string; label?: string }) {
  const { host } = useApp();
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), COPIED_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  return (
    <IconButton
      small
      icon={isCopied ? "check" : "copy"}
      label={isCopied ? texts.copied() : label}
      onClick={() => host.copy(text).then(() => setCopied(true))}
    />
  );
}

export const drawSpans = (spans: Span[]) =>
  spans.map(({ text, scope }) => (scope ? <span class={scope}>{text}</span> : text));

/** `isPlain` leaves out the colours, and keeps the language's name. */
export function Code({
  code,
  language,
  isPlain,
}: {
  code: string;
  language?: string;
  isPlain?: boolean;
}) {
  const lines = useHighlight(code, isPlain ? undefined : language);
  return (
    <div class="code">
      <div class="code-head row">
        <span class="grow truncate">{language}</span>
        <CopyButton text={code} label={texts.copyCode()} />
      </div>
      <pre tabIndex={0}>
        <code>{lines?.map((spans, index) => [index > 0 && "\n", drawSpans(spans)]) ?? code}</code>
      </pre>
    </div>
  );
}
