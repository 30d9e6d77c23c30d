import { type Result, confirm } from "#protocol/core";
import { texts as shared } from "#protocol/messages/app/settings";
import { sectionTitles } from "#protocol/messages/app/settings/sections";
import { skillTexts as texts } from "#protocol/messages/app/settings/skills";
import { origins } from "#protocol/messages/common/states/origin";
import { Loaded } from "../app/index.ts";
import { Badge, Button, List, Section, type Store, TextField, useStore } from "../ui/index.ts";
import { useListing, useSettings } from "./context.ts";
import { ChangeForm, Item, Problems, removal } from "./parts.tsx";

type Skill = Result<"skills/list">["skills"][number];

/** It is kept until it is saved or discarded, so neither a reload nor a stray click loses it. */
interface Draft {
  title: string;
  id: string;
  text: string;
  original: string;
  isNew: boolean;
}
type Drafts = Store<Draft | undefined>;

const focus = (input: HTMLInputElement | null) => input?.focus();

function Editor({ draft, drafts }: { draft: Draft; drafts: Drafts }) {
  const { app, client, folderParams } = useSettings();
  const { title, text, original, isNew } = draft;
  async function save() {
    const id = draft.id.trim();
    await client.request("skills/save", {
      ...folderParams,
      id,
      text,
      replaces: isNew ? undefined : original,
    });
    app.notify(texts.saved({ id }));
  }
  async function cancel() {
    const question = { title: texts.discardTitle(), action: texts.discard() };
    if (text === original || (await confirm(app, question))) drafts.set(undefined);
  }
  return (
    <Section title={title}>
      <ChangeForm
        action={shared.save()}
        submit={save}
        onDone={() => drafts.set(undefined)}
        onCancel={cancel}
      >
        {isNew && (
          <TextField
            label={shared.name()}
            hint={texts.nameHint()}
            mono
            inputRef={focus}
            value={draft.id}
            onInput={(id) => drafts.set({ ...draft, id })}
          />
        )}
        <TextField
          label={texts.text()}
          hint={texts.textHint()}
          mono
          rows={20}
          value={text}
          onInput={(typed) => drafts.set({ ...draft, text: typed })}
        />
      </ChangeForm>
    </Section>
  );
}

function SkillItem({ skill, drafts }: { skill: Skill; drafts: Drafts }) {
  const { app, client, folderParams } = useSettings();
  const { id, description, origin, path = "", enabled } = skill;
  const isOwn = origin === "user";
  async function open(isNew: boolean) {
    const { text } = await client.request("skills/read", { ...folderParams, id });
    const title = isNew ? texts.copyTitle({ id }) : texts.editTitle({ id });
    const isFree = !isNew || origin === "built-in";
    drafts.set({ title, id: isFree ? id : "", text, original: text, isNew });
  }
  const remove = () => client.request("skills/remove", { ...folderParams, id });
  return (
    <Item
      name={id}
      detail={description}
      badges={<Badge tone={isOwn ? "accent" : "muted"}>{origins[origin]()}</Badge>}
      toggle={{
        checked: enabled,
        set: (on) => client.request("skills/enable", { ...folderParams, id, enabled: on }),
      }}
      menu={[
        isOwn && { label: shared.edit(), icon: "pencil", run: () => open(false) },
        { label: texts.copy(), icon: "copy", run: () => open(true) },
        isOwn && removal(app, { name: id, body: texts.removeBody({ path }) }, remove),
      ]}
    />
  );
}

export function Skills() {
  const { app, client, folderParams } = useSettings();
  const request = useListing(() => client.persist("skills/list", folderParams), [folderParams.cwd]);
  const drafts = app.saved<Draft | undefined>("skillDraft", undefined);
  const draft = useStore(drafts);
  if (draft) return <Editor draft={draft} drafts={drafts} />;
  const text = texts.template();
  const create = () =>
    drafts.set({ title: texts.create(), id: "", text, original: text, isNew: true });
  const rank = ({ origin }: Skill) => Number(origin === "built-in");
  return (
    <Section
      title={sectionTitles.skills()}
      hint={texts.hint()}
      actions={
        <Button icon="plus" onClick={create}>
          {texts.create()}
        </Button>
      }
    >
      <Loaded request={request}>
        {({ skills, problems }) => (
          <>
            <Problems of={problems} />
            <List boxed>
              {skills
                .toSorted((a, b) => rank(a) - rank(b))
                .map((skill) => (
                  <SkillItem key={skill.id} skill={skill} drafts={drafts} />
                ))}
            </List>
          </>
        )}
      </Loaded>
    </Section>
  );
}
