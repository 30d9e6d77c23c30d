// Stacked bars. The drawing stretches to any width, so its labels are HTML around it.
import { type Usage, cost, dollars, tokens } from "#protocol/core";
import { texts } from "#protocol/messages/app/usage";
import { type SpendingDay, byRole, totalOf } from "#protocol/view/spending";

export type Measure = "cost" | "tokens";

const HEIGHT = 100;
/** Of the mark on a day whose cost is not all known. */
const UNKNOWN_HEIGHT = 8;
const COLOURS = 8;

export const dayName = (day: string) =>
  new Date(`${day}T00:00`).toLocaleDateString(undefined, { month: "short", day: "numeric" });

/** The next round figure, whose half is round too. */
function ceilingOf(most: number): number {
  const unit = 10 ** Math.floor(Math.log10(most));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= most) ?? 10);
}

export function Chart({ days, measure }: { days: SpendingDay[]; measure: Measure }) {
  const isCost = measure === "cost";
  const amountOf = (usage: Usage) => (isCost ? usage.estimatedCostUsd : usage.totalTokens);
  const all = days.flatMap(({ rows }) => rows);
  const roles = byRole(all).map(({ role }) => role);
  const colourOf = (role: string) => Math.min(roles.indexOf(role), COLOURS - 1);
  const hasUnknown = isCost && totalOf(all).unpriced;
  const most = Math.max(...days.map(({ rows }) => amountOf(totalOf(rows))));
  const top = ceilingOf(most * (hasUnknown ? 1.1 : 1) || 1);

  function bar({ day, rows }: SpendingDay, index: number) {
    const place = { x: index + 0.15, width: 0.7 };
    let y = HEIGHT;
    const parts = byRole(rows)
      .sort((a, b) => roles.indexOf(a.role) - roles.indexOf(b.role))
      .map(({ role, usage }) => {
        const height = (HEIGHT * amountOf(usage)) / top;
        const amount = isCost ? cost(usage) : tokens(usage.totalTokens);
        y -= height;
        return (
          <rect key={role} {...place} y={y} height={height} data-colour={colourOf(role)}>
            <title>
              {texts.bar({ day: dayName(day), role: texts.roleName({ role }), amount })}
            </title>
          </rect>
        );
      });
    return (
      <g key={day}>
        {parts}
        {isCost && totalOf(rows).unpriced && (
          <rect class="usage-unknown" {...place} y={y - UNKNOWN_HEIGHT} height={UNKNOWN_HEIGHT} />
        )}
      </g>
    );
  }

  return (
    <figure class="usage-chart">
      <div class="usage-scale" aria-hidden="true">
        {[top, top / 2, 0].map((amount) => (
          <span key={amount}>{isCost ? dollars(amount) : tokens(amount)}</span>
        ))}
      </div>
      <svg
        role="img"
        aria-label={texts.chart({ measure: texts[measure]() })}
        viewBox={`0 0 ${days.length} ${HEIGHT}`}
        preserveAspectRatio="none"
      >
        {[0, HEIGHT / 2, HEIGHT].map((y) => (
          <line key={y} x2={days.length} y1={y} y2={y} />
        ))}
        {days.map(bar)}
      </svg>
      <div class="usage-days" aria-hidden="true">
        {[0, days.length >> 1, -1].map((index) => (
          <span key={index}>{dayName(days.at(index)?.day ?? "")}</span>
        ))}
      </div>
      <figcaption class="row wrap">
        {roles.map((role) => (
          <span key={role} data-colour={colourOf(role)}>
            {texts.roleName({ role })}
          </span>
        ))}
        {hasUnknown && <span class="usage-unknown">{texts.noPrice()}</span>}
      </figcaption>
    </figure>
  );
}
