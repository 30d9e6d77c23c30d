import { type Automation, OrcaError, withSlashCommands } from "#protocol/core";
import { texts } from "#protocol/messages/app/automations";
import { words } from "#protocol/messages/app/work";
import { names } from "#protocol/messages/app/work-names";
import { heads } from "#protocol/messages/common/heads";
import { cronOf, scheduleOf } from "#protocol/view/schedule";
import { hrefOf, useApp } from "../app/index.ts";
import { Store, TextField, showDialog } from "../ui/index.ts";
import { FormDialog, ModeField, MoreOptions, useFields } from "../work/form-dialog.tsx";
import { ScheduleFields } from "./schedule-fields.tsx";

const FIRST_SCHEDULE = "0 9 * * 1-5";

/** Of the last save. The screen shows them until they are dismissed. */
export const saveWarnings = new Store<string[]>([]);

export const localZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

function AutomationDialog({ before, close }: { before?: Automation; close: () => void }) {
  const app = useApp();
  const timeZone = before ? before.timeZone : localZone();
  const { values, change, bind } = useFields({
    name: before?.name ?? "",
    prompt: before?.prompt ?? "",
    cwd: before?.cwd ?? app.folderParams.cwd,
    schedule: scheduleOf(before?.cron ?? FIRST_SCHEDULE),
    model: before?.settings.model ?? "",
    mode: before?.settings.mode,
    verifier: before?.verifier ?? "",
    maxCost: before?.budget?.maxCostUsd?.toString() ?? "",
  });

  async function save() {
    const [name, cwd, model, verifier, maxCost] = [
      values.name,
      values.cwd,
      values.model,
      values.verifier,
      values.maxCost,
    ].map((text) => text.trim() || undefined);
    const maxCostUsd = maxCost === undefined ? undefined : Number(maxCost);
    if (!cwd) throw new OrcaError(texts.noFolder());
    if (maxCostUsd !== undefined && !(maxCostUsd > 0 && maxCostUsd < Infinity))
      throw new OrcaError(texts.notACost());
    // What this form has no field for stays as it was.
    const request = {
      name,
      prompt: values.prompt,
      cron: cronOf(values.schedule),
      timeZone,
      cwd,
      settings: { ...before?.settings, model, mode: values.mode },
      verifier,
      verifierRetries: before?.verifierRetries,
      budget: { ...before?.budget, maxCostUsd },
      env: app.env,
    };
    const { warnings } = await (before
      ? app.client.request("automation/update", { ...request, id: before.id })
      : app.client.request("automation/add", request));
    saveWarnings.set(warnings.map(withSlashCommands));
    app.go(hrefOf(["automations"]));
  }

  return (
    <FormDialog
      wide
      title={before ? texts.editTitle() : names.newAutomation()}
      action={before ? words.save() : texts.create()}
      onSubmit={save}
      close={close}
    >
      <TextField label={words.prompt()} rows={4} autofocus {...bind("prompt")} />
      <div class="work-fields">
        <TextField label={texts.name()} placeholder={texts.nameHint()} {...bind("name")} />
        <TextField label={heads.folder()} {...bind("cwd")} />
      </div>
      <ScheduleFields value={values.schedule} onChange={(schedule) => change({ schedule })} />
      <p class="faint small">{texts.zone({ zone: timeZone ?? localZone() })}</p>
      <MoreOptions>
        <div class="work-fields">
          <TextField label={heads.model()} placeholder={words.defaultModel()} {...bind("model")} />
          <ModeField value={values.mode} onChange={(mode) => change({ mode })} />
        </div>
        <TextField
          label={texts.verifier()}
          hint={texts.verifierHint()}
          mono
          {...bind("verifier")}
        />
        <TextField label={texts.maxCost()} {...bind("maxCost")} />
      </MoreOptions>
    </FormDialog>
  );
}

/** Without one, it makes a new one. */
export const editAutomation = (before?: Automation) =>
  void showDialog((close) => <AutomationDialog before={before} close={() => close()} />);
