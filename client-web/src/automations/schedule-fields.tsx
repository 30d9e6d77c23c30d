import { texts } from "#protocol/messages/app/automations";
import {
  LAST_COMMON_DAY,
  type Schedule,
  cronOf,
  repeats,
  weekdayName,
} from "#protocol/view/schedule";
import { Field, Select, TextField } from "../ui/index.ts";

const weekdays = [1, 2, 3, 4, 5, 6, 0];
const days = Array.from({ length: LAST_COMMON_DAY }, (_, index) => String(index + 1));

export function ScheduleFields(props: { value: Schedule; onChange: (value: Schedule) => void }) {
  const { value } = props;
  const { repeat, time, weekday, day, cron } = value;
  const change = (changes: Partial<Schedule>) => props.onChange({ ...value, ...changes });
  return (
    <div class="work-fields">
      <Select
        label={texts.repeat()}
        value={repeat}
        options={repeats.map((each) => ({ value: each, label: texts.repeats({ repeat: each }) }))}
        onChange={(picked) => change({ repeat: picked, cron: time ? cronOf(value) : cron })}
      />
      {repeat === "weekly" && (
        <Select
          label={texts.weekday()}
          value={String(weekday)}
          options={weekdays.map((each) => ({ value: String(each), label: weekdayName(each) }))}
          onChange={(picked) => change({ weekday: Number(picked) })}
        />
      )}
      {repeat === "monthly" && (
        <Select
          label={texts.day()}
          value={String(day)}
          options={days.map((each) => ({ value: each, label: each }))}
          onChange={(picked) => change({ day: Number(picked) })}
        />
      )}
      {repeat === "custom" ? (
        <TextField
          label={texts.cron()}
          hint={texts.cronHint()}
          mono
          value={cron}
          onInput={(typed) => change({ cron: typed })}
        />
      ) : (
        repeat !== "hourly" && (
          <Field label={texts.time()}>
            {(attributes) => (
              <input
                {...attributes}
                class="input"
                type="time"
                required
                value={time}
                onInput={({ currentTarget }) => change({ time: currentTarget.value })}
              />
            )}
          </Field>
        )
      )}
    </div>
  );
}
