import { type TrustLevel, trustChoices } from "#protocol/actions/first-run";
import { type Result, withVisibleControls } from "#protocol/core";
import { texts } from "#protocol/messages/app/first-run";
import { trustTexts } from "#protocol/messages/common/trust";
import { type App, type Context, sessionHref } from "../app/index.ts";
import { Button, Callout, Dialog, OptionContent, moveFocus, showDialog } from "../ui/index.ts";
import "./start.css";

export type Trust = Result<"trust/get">;

/** Resolves to false, and records nothing, if the folder now has other commands than were shown. */
async function recordTrust(app: App, cwd: string, shown: Trust, level: TrustLevel) {
  const { runs } = await app.client.persist("trust/get", { cwd });
  if (level === "trusted" && runs.join("\n") !== shown.runs.join("\n")) {
    app.notify(texts.trustOutdated(), "warning");
    return false;
  }
  await app.client.request("trust/set", { cwd, level });
  return true;
}

/** Asks in a dialog until `record` takes the answer. Resolves to false if the user backs out. */
export async function chooseTrust(
  app: App,
  cwd: string,
  record = (shown: Trust, level: TrustLevel) => recordTrust(app, cwd, shown, level),
): Promise<boolean> {
  const trust = await app.client.persist("trust/get", { cwd });
  const level = await showDialog<TrustLevel>((close) => (
    <Dialog title={trustTexts.title()} onClose={() => close()}>
      <TrustQuestion trust={trust} onAnswer={close} />
    </Dialog>
  ));
  if (!level) return false;
  return (await record(trust, level)) || chooseTrust(app, cwd, record);
}

/** `recordTrust` for the folder of a session. */
export async function decideTrust(
  { app, client, session }: Context,
  shown: Trust,
  level: TrustLevel,
) {
  const { cwd } = session.state;
  if (!(await recordTrust(app, cwd, shown, level))) return false;
  // A session reads the project's defaults, and says what it skipped, only when it is made.
  if (session.isUnused && level !== shown.level && shown.offers.length > 0) {
    const { sessionId } = await app.create(cwd);
    await client.request("session/update", { sessionId, mode: session.state.settings.mode });
    app.go(sessionHref(sessionId), { replace: true });
  }
  return true;
}

/** What trust would load, and the answers. Brief answers are buttons in a row. */
export function TrustQuestion(props: {
  trust: Trust;
  isBrief?: boolean;
  onAnswer: (level: TrustLevel) => unknown;
}) {
  const { trust, isBrief, onAnswer } = props;
  const { folder, offers, runs } = trust;
  return (
    <>
      <p class="mono verbatim">{withVisibleControls(folder)}</p>
      <p class="muted small">
        {trustTexts.explanation()}{" "}
        {offers.length > 0
          ? trustTexts.offers({ offers: offers.join(", ") })
          : texts.nothingToLoad()}
      </p>
      {runs.length > 0 && (
        <Callout tone="warning">
          {trustTexts.runsOutside()}
          <pre class="verbatim">{withVisibleControls(runs.join("\n"))}</pre>
        </Callout>
      )}
      {isBrief ? (
        <div class="ask-actions row wrap">
          {trustChoices()
            .toReversed()
            .map(({ label, detail, value }) => (
              <Button
                key={value}
                variant={
                  ({ trusted: "primary", untrusted: "secondary", unknown: "ghost" } as const)[value]
                }
                title={detail}
                onClick={() => onAnswer(value)}
              >
                {label}
              </Button>
            ))}
        </div>
      ) : (
        <div class="choices" onKeyDown={moveFocus}>
          {trustChoices().map(({ label, detail, value }) => (
            <button
              key={value}
              type="button"
              class="option"
              autofocus={value === trust.level}
              onClick={() => void onAnswer(value)}
            >
              <OptionContent label={label} detail={detail} checked={value === trust.level} />
            </button>
          ))}
        </div>
      )}
    </>
  );
}
