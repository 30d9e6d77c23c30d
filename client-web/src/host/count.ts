import { linkTexts } from "#protocol/messages/app/inbox-link";

/** Puts a count on the app's icon, and before whatever title a screen gives the tab. */
export function countShower(): (count: number) => void {
  let [count, plain, shown] = [0, "", ""];
  const observer = new MutationObserver(retitle);
  function retitle() {
    if (document.title !== shown) plain = document.title;
    document.title = count > 0 ? linkTexts.counted({ count, title: plain }) : plain;
    shown = document.title;
    // That change was its own.
    observer.takeRecords();
  }
  observer.observe(document.head, { childList: true, subtree: true });
  return (latest) => {
    count = latest;
    retitle();
    // An app that is not installed has no icon, and some browsers refuse for that reason.
    if ("setAppBadge" in navigator) navigator.setAppBadge(count).catch(() => {});
  };
}
