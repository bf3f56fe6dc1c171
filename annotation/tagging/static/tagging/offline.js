// Keeps the screen and its files for worker.js. Browsers allow that on HTTPS and on localhost.
export async function keepForOffline(cacheName) {
  try {
    const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
    const urls = new Set([location.pathname, ...loaded.filter((url) => url.includes("/static/"))]);
    const requests = [...urls].map((url) => new Request(url, { cache: "no-cache", redirect: "error" }));
    await navigator.serviceWorker.register("worker.js");
    await (await caches.open(cacheName)).addAll(requests);
  } catch {}
}
