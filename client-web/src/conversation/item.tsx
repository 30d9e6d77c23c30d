import { memo } from "preact/compat";
import {
  type InputPart,
  type PromptItem,
  type TextItem,
  inert,
  oneLine,
  textOfInput,
} from "#protocol/core";
import { texts } from "#protocol/messages/app/conversation";
import { activities } from "#protocol/messages/common/activity";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { type Notice, noticeOf } from "#protocol/view/notices";
import {
  type Feature,
  type Remark,
  callCardOf,
  eventCardOf,
  useApp,
  useSession,
} from "../app/index.ts";
import { CopyButton, Markdown, Thumbnail } from "../content/index.ts";
import { Boundary, Callout, Icon } from "../ui/index.ts";
import { CallCard } from "./call-card.tsx";
import { FileLink } from "./file-link.tsx";
import { fileNamedBy } from "./file-reference.ts";
import { Fold, ItemContext, Output } from "./fold.tsx";
import { type Row, type Run, tallyOf } from "./rows.ts";

const GLIMPSE_LENGTH = 200;
/** A longer prompt scrolls inside its bubble. */
const SHORT_PROMPT_LENGTH = 200;

function PromptPart({ part }: { part: InputPart }) {
  if (part.type === "text") return <p dir="auto">{inert(part.text)}</p>;
  if (part.type !== "context") return null;
  return (
    <div class="prompt-quote">
      <p class="mono small">
        <FileLink file={fileNamedBy(part.source)}>{inert(part.source)}</FileLink>
      </p>
      <Output text={part.text} />
    </div>
  );
}

function Prompt({ item: { input, source, isSteering } }: { item: PromptItem }) {
  const text = textOfInput(input);
  // A compaction's prompt is the command that the user typed.
  if (source && source !== "compaction") {
    return (
      <Fold
        icon="refresh"
        title={
          source === "goal" ? conversationTexts.towardGoal() : conversationTexts.from({ source })
        }
      >
        <Output text={text} />
      </Fold>
    );
  }
  const images = input.filter((part) => part.type === "image");
  const mayScroll = text.length > SHORT_PROMPT_LENGTH || text.includes("\n");
  return (
    <div class="prompt">
      <h2 class="visually-hidden">{texts.you()}</h2>
      {isSteering && (
        <span class="row faint small">
          <Icon name="steer" size={14} />
          {texts.steered()}
        </span>
      )}
      {images.length > 0 && (
        <div class="row wrap">
          {images.map((image, index) => (
            <Thumbnail key={index} image={image} />
          ))}
        </div>
      )}
      {text && (
        <div class="prompt-text verbatim stack" tabIndex={mayScroll ? 0 : undefined}>
          {input.map((part, index) => (
            <PromptPart key={index} part={part} />
          ))}
        </div>
      )}
    </div>
  );
}

function Reasoning({ item: { text, isStreaming } }: { item: TextItem }) {
  const end = text.slice(-GLIMPSE_LENGTH).trimEnd();
  const glimpse = isStreaming
    ? end.slice(end.lastIndexOf("\n") + 1)
    : text.slice(0, GLIMPSE_LENGTH);
  return (
    <Fold
      icon="spark"
      title={isStreaming ? activities.thinking() : texts.thought()}
      target={oneLine(glimpse.toWellFormed())}
    >
      <div class="reasoning">
        <Markdown text={text} isStreaming={isStreaming} />
      </div>
    </Fold>
  );
}

function NoticeCard({ text, tone = "muted", detail }: Remark & Pick<Notice, "detail">) {
  if (detail) {
    return (
      <Fold icon="info" title={text} tone={tone} startsOpen={tone === "danger"}>
        <Output text={detail} />
      </Fold>
    );
  }
  if (tone === "danger" || tone === "warning") return <Callout tone={tone}>{text}</Callout>;
  return <p class="notice verbatim">{text}</p>;
}

function RunCard({ run }: { run: Run }) {
  const { approvals } = useSession().session.state;
  const open = run.items.flatMap((item) =>
    item.kind === "call" && !item.result ? item.request.id : [],
  );
  const isWaiting = approvals.some(({ callId }) => open.some((id) => id === callId));
  return (
    <Fold
      icon="search"
      title={open.length > 0 ? texts.exploring() : texts.explored()}
      target={texts.looks(tallyOf(run))}
      tone={isWaiting ? "warning" : "faint"}
      outcome={isWaiting && texts.waiting()}
      isWorking={open.length > 0 && !isWaiting}
    >
      <div class="run">
        {run.items.map((item, index) => (
          <Card key={index} item={item} revision={item.revision} endsTurn={false} />
        ))}
      </div>
    </Fold>
  );
}

function cardOf(features: Feature[], item: Row, endsTurn: boolean) {
  switch (item.kind) {
    case "run":
      return <RunCard run={item} />;
    case "prompt":
      return <Prompt item={item} />;
    case "reasoning":
      return <Reasoning item={item} />;
    case "reply":
      return (
        <div class="reply">
          <Markdown text={item.text} isStreaming={item.isStreaming} />
          {endsTurn && <CopyButton text={item.text} label={texts.copyReply()} />}
        </div>
      );
    case "call": {
      const own = callCardOf(features, item);
      return own === undefined ? <CallCard call={item} /> : own;
    }
    case "event": {
      const notice = noticeOf(item.event);
      return eventCardOf(features, item.event) ?? (notice && <NoticeCard {...notice} />);
    }
    case "note":
      return <NoticeCard {...item.note} />;
  }
}

/** Items change in place, so `revision` is what tells that one must be drawn again. */
export const Card = memo(
  ({ item, endsTurn }: { item: Row; revision: number; endsTurn: boolean }) => (
    <ItemContext.Provider value={item}>
      <Boundary>{cardOf(useApp().features, item, endsTurn)}</Boundary>
    </ItemContext.Provider>
  ),
);
