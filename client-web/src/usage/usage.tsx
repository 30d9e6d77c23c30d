import { useState } from "preact/hooks";
import { cost, percent, tokens } from "#protocol/core";
import { texts } from "#protocol/messages/app/usage";
import {
  type SpendingDay,
  type SpendingRow,
  byRole,
  summed,
  totalOf,
} from "#protocol/view/spending";
import { Loaded, useApp } from "../app/index.ts";
import { useListing, useReloadWithSessions } from "../settings/context.ts";
import { sectionHref } from "../settings/places.ts";
import { Button, Callout, Empty, Section, Segmented } from "../ui/index.ts";
import { Chart, type Measure, dayName } from "./chart.tsx";
import "./usage.css";

function Table(props: {
  title: string;
  heads: [string, string];
  rows: [first: string, second: string, row: SpendingRow][];
}) {
  return (
    <table class="usage-table">
      <caption class="visually-hidden">{props.title}</caption>
      <thead>
        <tr>
          {[...props.heads, texts.requests(), texts.tokens(), texts.cost()].map((head) => (
            <th key={head} scope="col">
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {props.rows.map(([first, second, { requests, usage }]) => (
          <tr key={`${first} ${second}`}>
            <th scope="row">{first}</th>
            <td>{second}</td>
            <td>{requests || "–"}</td>
            <td>{tokens(usage.totalTokens)}</td>
            <td>{cost(usage)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Figures({ days, measure }: { days: SpendingDay[]; measure: Measure }) {
  const app = useApp();
  const all = days.flatMap(({ rows }) => rows);
  if (all.length === 0) return <Empty icon="chart" title={texts.none()} hint={texts.noneHint()} />;
  const total = totalOf(all);
  const sums = [
    [texts.cost(), cost(total)],
    [texts.today(), cost(totalOf(days.at(-1)?.rows ?? []))],
    [texts.tokens(), tokens(total.totalTokens)],
    [texts.cached(), percent(total.cacheTokens, total.inputTokens)],
  ];
  const setPrices = () => app.go(sectionHref("models", { search: "models" }));
  return (
    <>
      <div class="usage-card card stack">
        <dl class="usage-sums">
          {sums.map(([name, figure]) => (
            <div key={name}>
              <dt class="faint small">{name}</dt>
              <dd>{figure}</dd>
            </div>
          ))}
        </dl>
        <Chart days={days} measure={measure} />
      </div>
      {total.unpriced && (
        <Callout
          tone="warning"
          actions={
            <Button small onClick={setPrices}>
              {texts.setPrices()}
            </Button>
          }
        >
          {texts.unpriced()}
        </Callout>
      )}
      <Table
        title={texts.byRole()}
        heads={[texts.role(), texts.model()]}
        rows={summed(all, ({ role, model }) => `${role} ${model}`).map((row) => [
          texts.roleName({ role: row.role }),
          row.model,
          row,
        ])}
      />
      <details class="settings-more">
        <summary>{texts.byDay()}</summary>
        <Table
          title={texts.byDay()}
          heads={[texts.day(), texts.role()]}
          rows={days
            .toReversed()
            .flatMap(({ day, rows }) =>
              byRole(rows).map((row): [string, string, SpendingRow] => [
                dayName(day),
                texts.roleName({ role: row.role }),
                row,
              ]),
            )}
        />
      </details>
    </>
  );
}

export function Usage() {
  const { client } = useApp();
  const [period, setPeriod] = useState("30");
  const [measure, setMeasure] = useState<Measure>("cost");
  const request = useListing(
    () => client.persist("usage/history", { days: Number(period) }),
    [period],
  );
  useReloadWithSessions(request);
  return (
    <Section title={texts.title()} hint={texts.hint()}>
      <div class="usage-choices row wrap">
        <Segmented
          label={texts.measure()}
          value={measure}
          options={(["cost", "tokens"] as const).map((value) => ({ value, label: texts[value]() }))}
          onChange={setMeasure}
        />
        <Segmented
          label={texts.period()}
          value={period}
          options={["7", "30", "90"].map((days) => ({ value: days, label: texts.days({ days }) }))}
          onChange={setPeriod}
        />
      </div>
      <Loaded request={request}>{({ days }) => <Figures days={days} measure={measure} />}</Loaded>
    </Section>
  );
}
