import { useState } from "preact/hooks";
import { type InboxItem, detailsOf } from "#protocol/actions/inbox";
import { answerPlan } from "#protocol/actions/proposal";
import { ago, sendPrompt, titleOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/inbox";
import { Loaded, folderName, sessionHref, useApp, useRequest } from "../app/index.ts";
import { ApprovalCard } from "../asks/approval-card.tsx";
import { unlessAnswered } from "../asks/ask-card.tsx";
import { ProposalCard } from "../asks/proposal-card.tsx";
import { QuestionsCard } from "../asks/questions-card.tsx";
import { Markdown } from "../content/index.ts";
import { Button, Form, Icon, TextField } from "../ui/index.ts";

function Message({ item }: { item: InboxItem }) {
  const app = useApp();
  const { id, sessionId, text } = item;
  const [reply, setReply] = useState("");
  async function send() {
    if (!reply.trim()) return;
    setReply("");
    try {
      await sendPrompt(app.client, { sessionId, input: reply, env: app.env }, "turn/steer");
    } catch (error) {
      setReply(reply);
      throw error;
    }
    app.notify(texts.sent({ title: titleOf(item) }));
  }
  return (
    <div class="inbox-message card stack">
      <Markdown text={text} />
      <Form class="ask-actions row wrap" onSubmit={send}>
        <div class="ask-note">
          <TextField
            label={texts.reply()}
            hideLabel
            placeholder={texts.reply()}
            value={reply}
            onInput={setReply}
          />
        </div>
        <Button onClick={() => unlessAnswered(app.client.persist("inbox/dismiss", { id }))}>
          {texts.dismiss()}
        </Button>
        <Button variant="primary" type="submit" disabled={!reply.trim()}>
          {texts.send()}
        </Button>
      </Form>
    </div>
  );
}

export function Item({ item }: { item: InboxItem }) {
  const app = useApp();
  const { id, sessionId, kind, at } = item;
  const request = useRequest(() => detailsOf(app.client, item), [id]);
  const folder = request.value?.cwd;
  return (
    <li class="inbox-item stack">
      <div class="inbox-from row small">
        <a class="row" href={sessionHref(sessionId)}>
          <span class="truncate">{titleOf(item)}</span>
          <Icon name="chevronRight" size={14} />
        </a>
        <span class="faint truncate" title={folder}>
          {at ? ago(at) : folder && folderName(folder)}
        </span>
      </div>
      {kind === "message" ? (
        <Message item={item} />
      ) : (
        <Loaded request={request}>
          {({ cwd, approval, questions, plan }) =>
            approval ? (
              <ApprovalCard sessionId={sessionId} cwd={cwd} approval={approval} />
            ) : plan !== undefined ? (
              <ProposalCard onAnswer={(mode) => answerPlan(app, { sessionId, turnId: id }, mode)}>
                <Markdown text={plan} />
              </ProposalCard>
            ) : (
              questions && <QuestionsCard sessionId={sessionId} set={questions} />
            )
          }
        </Loaded>
      )}
    </li>
  );
}
