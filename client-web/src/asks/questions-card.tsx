import { useId, useState } from "preact/hooks";
import type { Answers, Question, QuestionSet } from "#protocol/core";
import { texts } from "#protocol/messages/app/asks";
import { useApp } from "../app/index.ts";
import { Output } from "../conversation/fold.tsx";
import { Button, Form, OptionContent, TextField } from "../ui/index.ts";
import { AskCard, unlessAnswered } from "./ask-card.tsx";

interface Reply {
  picks: string[];
  words: string;
}
const noReply: Reply = { picks: [], words: "" };

function answerOf({ multiSelect }: Question, { picks, words }: Reply): Answers[number] {
  const all = [...picks, words.trim()].filter(Boolean);
  return multiSelect ? all : (all[0] ?? "");
}

function QuestionFields(props: {
  question: Question;
  reply: Reply;
  onChange: (reply: Reply) => void;
}) {
  const {
    question: { question, options, multiSelect },
    reply: { picks, words },
    onChange,
  } = props;
  const name = useId();
  const toggled = (label: string) =>
    picks.includes(label) ? picks.filter((each) => each !== label) : [...picks, label];
  const preview = options.find(({ label }) => label === picks.at(-1))?.preview;
  return (
    <fieldset class="question">
      <legend class="verbatim">{question}</legend>
      {options.map(({ label, description }) => (
        <label key={label} class="option">
          <input
            type={multiSelect ? "checkbox" : "radio"}
            name={name}
            checked={picks.includes(label)}
            onChange={() =>
              onChange(
                multiSelect ? { picks: toggled(label), words } : { picks: [label], words: "" },
              )
            }
          />
          <OptionContent label={label} detail={description} />
        </label>
      ))}
      {preview && <Output text={preview} />}
      <TextField
        label={texts.ownWords()}
        hideLabel
        placeholder={texts.ownWords()}
        value={words}
        onInput={(typed) => onChange({ picks: multiSelect ? picks : [], words: typed })}
      />
    </fieldset>
  );
}

export function QuestionsCard({
  sessionId,
  set: { id, questions },
}: {
  sessionId: string;
  set: QuestionSet;
}) {
  const { client, env } = useApp();
  const [replies, setReplies] = useState(questions.map(() => noReply));
  const answers = questions.map((question, index) => answerOf(question, replies[index] ?? noReply));
  const respond = (given: Answers) =>
    unlessAnswered(client.persist("question/respond", { sessionId, id, env, answers: given }));
  return (
    <AskCard icon="comment" tone="accent" title={texts.question()}>
      <Form onSubmit={() => respond(answers)}>
        {questions.map((question, index) => (
          <QuestionFields
            key={index}
            question={question}
            reply={replies[index] ?? noReply}
            onChange={(reply) => setReplies(replies.with(index, reply))}
          />
        ))}
        <div class="ask-actions row">
          <Button onClick={() => respond([])}>{texts.skip()}</Button>
          <Button
            variant="primary"
            type="submit"
            disabled={answers.every(({ length }) => length === 0)}
          >
            {texts.answer()}
          </Button>
        </div>
      </Form>
    </AskCard>
  );
}
