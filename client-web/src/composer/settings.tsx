import { changeModel, effortChoices, modelChoices } from "#protocol/actions/model-choice";
import { changeMode, cost, modeChoices, percent } from "#protocol/core";
import { texts } from "#protocol/messages/app/composer";
import { conversationTexts } from "#protocol/messages/common/conversation";
import { heads } from "#protocol/messages/common/heads";
import { type Context, useSession } from "../app/index.ts";
import { Button, Icon, Menu, pick } from "../ui/index.ts";

const LOW_CONTEXT = 0.15;

/** Opens at once with the present model. The providers' lists join it when they have answered. */
export async function pickModel(context: Context): Promise<void> {
  const { app, client, session } = context;
  const current = session.state.settings.model;
  const present = { label: current, value: current, checked: true };
  async function list() {
    const { providers } = await client.persist("model/list", app.folderParams);
    for (const { name, error } of providers) if (error) app.notify(`${name}: ${error}`, "warning");
    const offers = modelChoices(providers).map((offer) => ({
      ...offer,
      checked: offer.value === current,
    }));
    return offers.some(({ checked }) => checked) ? offers : [present, ...offers];
  }
  const model = await pick({
    title: heads.model(),
    placeholder: texts.modelHint(),
    offers: [present],
    later: list(),
    fromQuery: (name) => ({ label: name, detail: texts.useName(), value: name }),
  });
  await changeModel(context, { model });
}

export function ModeMenu() {
  const context = useSession();
  const { mode } = context.session.state.settings;
  const items = modeChoices.map(({ label, detail, value }) => ({
    label,
    detail,
    checked: value === mode,
    run: () => value === mode || changeMode(context, value),
  }));
  return (
    <Menu small icon="shield" class={`mode-${mode}`} label={heads.mode()} items={items}>
      {mode}
    </Menu>
  );
}

export function ModelMenus() {
  const context = useSession();
  const { model, effort } = context.session.state.settings;
  const efforts = effortChoices().map(({ label, detail, value }) => ({
    label,
    detail,
    checked: value === effort,
    run: () => changeModel(context, { effort: value }),
  }));
  return (
    <>
      <Button
        small
        variant="ghost"
        class="composer-model"
        title={heads.model()}
        aria-haspopup="dialog"
        onClick={() => pickModel(context)}
      >
        <span class="visually-hidden">{heads.model()}</span>
        <span class="truncate">{model}</span>
        <Icon name="chevronDown" size={14} />
      </Button>
      <Menu small label={conversationTexts.effort()} items={efforts}>
        {effort}
      </Menu>
    </>
  );
}

export function Figures() {
  const { usage, context = { usedTokens: 0, limitTokens: 1 } } = useSession().session.state;
  const left = context.limitTokens - context.usedTokens;
  return (
    <p class="figures row">
      <span
        class="toned"
        data-tone={left < context.limitTokens * LOW_CONTEXT ? "warning" : "faint"}
      >
        {conversationTexts.contextLeft({ percent: percent(left, context.limitTokens) })}
      </span>
      <span>{cost(usage)}</span>
    </p>
  );
}
