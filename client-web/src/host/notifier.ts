// Tabs agree through Web Locks, which a tab gives up however it ends.
import type { Notifier } from "./host.ts";

const SWITCH = "orca.notifications";
const sightOf = (place: string) => `orca.sight.${place}`;

const aborted = (signal: AbortSignal) =>
  new Promise<unknown>((resolve) =>
    signal.aborted ? resolve(undefined) : signal.addEventListener("abort", resolve),
  );

function browserNotifier(): Notifier | undefined {
  if (!("Notification" in window && "serviceWorker" in navigator)) return undefined;
  const { locks, serviceWorker } = navigator;
  let place = "";
  let looking = new AbortController();

  function tellSight(): void {
    looking.abort();
    const { signal } = (looking = new AbortController());
    if (document.hasFocus() && !document.hidden)
      void locks.request(sightOf(place), { mode: "shared" }, () => aborted(signal));
  }
  for (const type of ["focus", "blur", "visibilitychange"]) addEventListener(type, tellSight);
  serviceWorker.addEventListener("message", ({ data }) => (location.hash = String(data)));

  return {
    get state() {
      if (Notification.permission === "denied") return "blocked";
      const isOn = Notification.permission === "granted" && localStorage.getItem(SWITCH) === "true";
      return isOn ? "on" : "off";
    },
    async turn(isOn) {
      localStorage.setItem(SWITCH, String(isOn));
      if (isOn) await Notification.requestPermission();
    },
    setPlace(shown) {
      place = shown;
      tellSight();
    },
    async show({ id: tag, title, body, href, places }, withdrawn) {
      await locks.request(`orca.notice.${tag}`, { ifAvailable: true }, async (lock) => {
        if (!lock) return;
        const { held = [] } = await locks.query();
        const isSeen = places.some((each) => held.some(({ name }) => name === sightOf(each)));
        // A phone shows only those of a worker.
        const worker = await serviceWorker.ready;
        if (!isSeen && !withdrawn.aborted)
          await worker.showNotification(title, { tag, body, data: href, icon: "icon-192.png" });
        // The lock is kept, so that a tab which hears of it late does not show it again.
        await aborted(withdrawn);
        for (const shown of await worker.getNotifications({ tag })) shown.close();
      });
    },
  };
}

export const notifier = browserNotifier();
