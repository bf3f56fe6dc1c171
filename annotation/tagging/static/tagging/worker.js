// A service worker: when the server does not answer, the tagging screen opens from its kept copy.

const PATIENCE_MS = 5000;
let isPageKept = false; // then its scripts are too, so that they match it

async function respond(request) {
  const kept = await caches.match(request, { ignoreSearch: true, ignoreVary: true });
  if (!kept || !request.destination) return fetch(request); // the latter renews the copy
  if (request.mode !== "navigate" && isPageKept) return kept;
  const tooLate = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetch(request).catch(() => null), tooLate]);
  // A tunnel that is down answers 404 itself, without the site's headers.
  const isOurs = response?.type === "opaqueredirect" || response?.ok || response?.headers.has("Content-Security-Policy");
  const isUp = isOurs && response.status < 500;
  if (request.mode === "navigate") isPageKept = !isUp;
  return isUp ? response : kept;
}

addEventListener("fetch", (event) => event.request.method === "GET" && event.respondWith(respond(event.request)));
