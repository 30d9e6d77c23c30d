import { useState } from "preact/hooks";
import {
  type Approval,
  type Verdict,
  choicesFor,
  relativeTo,
  toolTitle,
  withVisibleControls,
} from "#protocol/core";
import { texts } from "#protocol/messages/app/asks";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { useApp } from "../app/index.ts";
import { DiffText } from "../content/index.ts";
import { Box } from "../conversation/fold.tsx";
import { Badge, Button, Form, Menu, TextField, attempt, isShortcut } from "../ui/index.ts";
import { AskCard, unlessAnswered } from "./ask-card.tsx";

/** A second click or key must not answer the approval that has just taken the last one's place. */
const REPEAT_GUARD_MS = 300;
let answeredAt = -Infinity;

/** All of what is being approved, with nothing in it hidden from the user. */
function Preview({
  approval: { action, target, preview },
  cwd,
}: {
  approval: Approval;
  cwd: string;
}) {
  const name =
    action !== "shell" &&
    preview &&
    preview !== target &&
    withVisibleControls(relativeTo(cwd, target));
  return (
    <Box>
      {name && <p class="diff-head row mono verbatim">{name}</p>}
      {action === "write" && preview ? (
        <DiffText diff={preview} path={target} />
      ) : (
        <pre class="output verbatim">{withVisibleControls(preview || target)}</pre>
      )}
    </Box>
  );
}

interface Props {
  sessionId: string;
  cwd: string;
  approval: Approval;
  /** How many wait, this one included. */
  count?: number;
}

export function ApprovalCard({ sessionId, cwd, approval, count = 1 }: Props) {
  const { client, env } = useApp();
  const [note, setNote] = useState("");
  const tool = toolTitle(approval.tool);
  const choices = choicesFor(approval, tool);
  const [narrowest, ...wider] = choices.filter(({ verdict }) => verdict.decision === "allow");
  const denial = choices.find(({ verdict }) => verdict.decision === "deny");
  const respond = (verdict: Verdict) => {
    answeredAt = performance.now();
    return unlessAnswered(
      client.persist("approval/respond", { sessionId, id: approval.id, env, ...verdict }),
    );
  };
  const deny = () => respond({ decision: "deny", note: note.trim() || undefined });
  function onKeyDown(event: KeyboardEvent) {
    const isMeant =
      event.target === event.currentTarget &&
      !event.repeat &&
      performance.now() - answeredAt > REPEAT_GUARD_MS;
    const choice = isMeant && choices.find(({ key }) => key && isShortcut(event, key));
    if (!choice) return;
    event.preventDefault();
    void attempt(() => respond(choice.verdict));
  }
  const isSubagents = (approval.origin ?? sessionId) !== sessionId;
  return (
    <AskCard
      icon="shield"
      tone="warning"
      title={isSubagents ? texts.subagentNeedsApproval({ tool }) : texts.needsApproval({ tool })}
      badge={count > 1 && <Badge>{texts.position({ count })}</Badge>}
      onKeyDown={onKeyDown}
    >
      <p class="muted small verbatim">{approval.description}</p>
      <Preview approval={approval} cwd={cwd} />
      <div class="ask-actions row wrap">
        <Form class="ask-note" onSubmit={() => note.trim() && deny()}>
          <TextField
            label={conversationTexts.denyWithNote()}
            hideLabel
            placeholder={conversationTexts.denyWithNote()}
            value={note}
            onInput={setNote}
          />
        </Form>
        <Button onClick={deny}>{denial?.label}</Button>
        <Menu
          variant="secondary"
          label={texts.moreWays()}
          items={wider.map(({ label, verdict }) => ({ label, run: () => respond(verdict) }))}
        >
          {texts.allowMore()}
        </Menu>
        {narrowest && (
          <Button
            variant="primary"
            onClick={({ detail: clicks }) => clicks < 2 && respond(narrowest.verdict)}
          >
            {narrowest.label}
          </Button>
        )}
      </div>
    </AskCard>
  );
}
