/* The command ends with the last deal, so the browser keeps each link's page and its last state for a reload. */

const LINKS_KEY = "bridge-links";
// Several people may share a browser, and later tables may have the same port, so each link has its own storage.
const MOST_LINKS = 8;
const keyOf = (link) => `bridge-ending ${link}`;

// A browser may refuse storage, and allows a service worker only on this machine or over HTTPS.
async function keepFiles() {
  const earlier = JSON.parse(localStorage.getItem(LINKS_KEY)) ?? [];
  const links = [location.href, ...earlier.filter((link) => link !== location.href)];
  localStorage.setItem(LINKS_KEY, JSON.stringify(links.slice(0, MOST_LINKS)));
  await Promise.all(links.slice(MOST_LINKS).map(forget));
  const cache = await caches.open(keyOf(location.href));
  const files = performance.getEntriesByType("resource").map(({ name }) => name).filter((name) => /\.(js|css)$/.test(name));
  await cache.addAll([...new Set([location.href, ...files])]);
  await navigator.serviceWorker.register("live-keeper.js", { scope: location.href });
}

async function forget(link) {
  localStorage.removeItem(keyOf(link));
  await caches.delete(keyOf(link));
  await (await navigator.serviceWorker.getRegistration(link))?.unregister();
}

let isKept = false;

export function keptEnding() {
  try {
    return JSON.parse(localStorage.getItem(keyOf(location.href)));
  } catch {
    return null;
  }
}

export function prepareToKeep() {
  keepFiles().then(() => { isKept = true; }, () => {});
}

export function keepEnding(state) {
  try {
    localStorage.setItem(keyOf(location.href), JSON.stringify(state));
  } catch {
    isKept = false;
  }
  // Failing that, the browser asks before it throws the score away.
  addEventListener("beforeunload", (event) => isKept || event.preventDefault());
}
