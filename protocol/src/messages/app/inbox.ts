// The app's inbox, and its notifications.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("app.inbox", {
  empty: "Nothing is waiting for you",
  emptyHint: "Approvals, questions, plans and messages from all of your sessions arrive here.",
  reply: "Reply to this session",
  send: "Send",
  sent: "Sent to {title}.",
  dismiss: "Dismiss",
  dismissAll: "Dismiss all messages",
  dismissAllTitle: "{count, plural, other {Dismiss # messages?}}",
  dismissAllBody: "Their sessions are kept.",
  showMore: "{count, plural, other {Show more (# left)}}",
  notifications: "Desktop notifications",
  notificationsHint: "When a session needs you or has finished, and you are not looking at it.",
  blocked: "This browser blocks them. Allow notifications in its settings for this site.",
  unavailable: "They need a browser that has them, and HTTPS or a local address.",
  approval: "Needs approval: {title}",
  question: "Has a question: {title}",
  plan: "Has a plan: {title}",
  message: "New message: {title}",
  finished: "Finished: {title}",
  stopped: "Did not finish: {title}",
});
