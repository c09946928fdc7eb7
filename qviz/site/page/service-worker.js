/**
 * Keeps the site for use offline. Publishing puts a line before this, which sets `self.site`.
 *
 * Every file but the page is in a folder that is named for its contents, so a kept copy is never
 * stale. The page itself comes from the network if it can, which is how a new version arrives.
 */

/** @type {{files: string[], page: string}} */
const { files, page } = self.site;
const { scope } = self.registration;
const CACHE = `qviz ${scope}`;
const LONGEST_WAIT_MS = 4000;
const addresses = files.map((file) => new URL(file, scope).href);

/** The page goes in last, so the kept one never names a file that is missing. */
async function keepEverything() {
  const cache = await caches.open(CACHE);
  const kept = (await cache.keys()).map(({ url }) => url);
  await cache.addAll(addresses.filter((address) => !kept.includes(address)));
  await cache.put(scope, await cache.match(new URL(page, scope)));
}

/** This runs only once no tab is left on the old version. */
async function dropOldFiles() {
  const cache = await caches.open(CACHE);
  const isNewerComing = self.registration.installing || self.registration.waiting;
  for (const request of isNewerComing ? [] : await cache.keys()) {
    if (![scope, ...addresses].includes(request.url)) await cache.delete(request);
  }
  await self.clients.claim();
}

/** @param {Request} request */
async function latestPage(request) {
  const kept = await caches.match(scope, { cacheName: CACHE });
  const signal = kept && AbortSignal.timeout(LONGEST_WAIT_MS);
  const latest = fetch(request, { cache: "no-store", signal });
  if (!kept) return latest;
  return latest.then(
    (response) => (response.status >= 500 ? kept : response),
    () => kept,
  );
}

/** @param {Request} request */
async function keptFile(request) {
  return (await caches.match(request, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keepEverything()));
self.addEventListener("activate", (event) => event.waitUntil(dropOldFiles()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.replace(/[?#].*/, "");
  if (request.method !== "GET" || !path.startsWith(scope)) return;
  if ([`${scope}lessons`, `${scope}lessons/`].includes(path)) {
    // As lessons/index.html does, for a link from a served Lab.
    return event.respondWith(
      Response.redirect(scope + (new URL(request.url).search || "?page=lessons")),
    );
  }
  const isPage = request.mode === "navigate" && [scope, `${scope}index.html`].includes(path);
  event.respondWith(isPage ? latestPage(request) : keptFile(request));
});
