// What the sidebar and the screen of all sessions have in common.
import { type SessionSummary, titleOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/sessions";
import { needsUser, standingOf } from "#protocol/view/session-list";
import { useApp } from "../app/index.ts";
import { Dot, Menu } from "../ui/index.ts";
import { menuOf } from "./menu.ts";
import "./sessions.css";

const tones = { running: "accent", waiting: "warning", interrupted: "danger" } as const;

export function Status({ session }: { session: SessionSummary }) {
  const status = standingOf(session);
  return status === "idle" ? null : <Dot tone={tones[status]} label={texts[status]()} />;
}

export const SessionMenu = ({ session }: { session: SessionSummary }) => (
  <Menu
    small
    label={texts.actionsFor({ title: titleOf(session) })}
    items={menuOf(useApp(), session)}
  />
);

/** One that a client has only opened is left out of lists. */
export const isBegun = ({ title, status }: SessionSummary) => title !== "" || status !== "idle";

/** By project. Those that need the user are a group of their own, which has no project. */
export const groupsOf = (sessions: SessionSummary[]) => [
  ...Map.groupBy(sessions, (session) => (needsUser(session) ? undefined : session.workspace)),
];
