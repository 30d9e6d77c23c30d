// Keeps what the first paint needs, so that an installed app can say why it has no daemon.
// The daemon's own answer always comes first. It also hears of clicks on notifications.
declare const self: ServiceWorkerGlobalScope;
/** The build gives these. */
declare const FIRST_PAINT: string[];
declare const CACHE: string;

self.addEventListener("install", (event) => {
  const files = ["./", "icon.svg", ...FIRST_PAINT];
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(files)));
  void self.skipWaiting();
});

self.addEventListener("activate", (event) => {
  const dropOthers = (names: string[]) =>
    Promise.all(names.filter((name) => name !== CACHE).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(dropOthers));
});

self.addEventListener("fetch", (event) => {
  const kept = async () => (await caches.match(event.request)) ?? Response.error();
  event.respondWith(fetch(event.request).catch(kept));
});

/** In the window that was used last, or in a new one. */
async function goTo(fragment: string): Promise<unknown> {
  const [page] = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  if (!page) return self.clients.openWindow(`./${fragment}`);
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a client takes none.
  page.postMessage(fragment);
  return page.focus();
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(goTo(String(event.notification.data)));
});

export {};
