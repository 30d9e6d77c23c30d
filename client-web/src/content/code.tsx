import { memo } from "preact/compat";
import { useEffect, useState } from "preact/hooks";
import { texts } from "#protocol/messages/app/content";
import { useApp } from "../app/index.ts";
import { IconButton } from "../ui/index.ts";
import type { Span } from "./grammars.ts";
import { useHighlight } from "./highlight.ts";
import "./code.css";

const COPIED_MS = 1500;
/** Long code is laid out in parts of this many lines, and only where it is in sight. */
const PART_LINES = 60;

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

interface PartProps {
  text: string;
  /** The spans of its first lines. */
  coloured: Span[][];
  isOneOfMany: boolean;
}

const Part = memo(
  ({ text, coloured, isOneOfMany }: PartProps) => {
    const lines = text.split("\n");
    const style = { contentVisibility: "auto", containIntrinsicHeight: `${lines.length}lh` };
    return (
      <span class="code-part" style={isOneOfMany ? style : undefined}>
        {coloured.map((spans) => [drawSpans(spans), "\n"])}
        {coloured.length < lines.length && `${lines.slice(coloured.length).join("\n")}\n`}
      </span>
    );
  },
  (before, now) =>
    before.text === now.text &&
    before.coloured.length === now.coloured.length &&
    before.isOneOfMany === now.isOneOfMany,
);

export function Code({ code, language }: { code: string; language?: string }) {
  const coloured = useHighlight(code, language) ?? [];
  const lines = code.split("\n");
  const parts = Array.from({ length: Math.ceil(lines.length / PART_LINES) }, (_, index) => {
    const range = [index * PART_LINES, (index + 1) * PART_LINES] as const;
    return { text: lines.slice(...range).join("\n"), coloured: coloured.slice(...range) };
  });
  return (
    <div class="code">
      <div class="code-head row">
        <span class="grow truncate">{language}</span>
        <CopyButton text={code} label={texts.copyCode()} />
      </div>
      <pre tabIndex={0}>
        <code>
          {parts.map((part, index) => (
            <Part key={index} {...part} isOneOfMany={parts.length > 1} />
          ))}
        </code>
      </pre>
    </div>
  );
}
