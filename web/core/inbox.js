// What waits for me, kept fresh for the masthead, the tab's title and the pages that list it.

/** @import { InboxItem } from "./types.js" */
import { account } from "./account.js";
import { api, ignoreProblem } from "./api.js";
import { Emitter } from "./emitter.js";

const POLL_MS = 30_000;
const BURST_MS = 300;

/** @type {InboxItem[]} */
export let inbox = [];
/** @type {Emitter<{change: null}>} */
export const inboxEvents = new Emitter();

let timer = 0;
let latest = 0;

export async function refreshInbox() {
  const asked = ++latest;
  const items = account ? (await api.get("/inbox")).items : [];
  if (asked !== latest) return;
  inbox = items;
  inboxEvents.emit("change", null);
}

/** A burst of calls makes one request. */
export function refreshInboxSoon() {
  if (timer) return;
  timer = setTimeout(() => {
    timer = 0;
    if (navigator.onLine) refreshInbox().catch(ignoreProblem);
  }, BURST_MS);
}

export function keepInboxFresh() {
  setInterval(refreshInboxSoon, POLL_MS);
  document.addEventListener("visibilitychange", () => document.hidden || refreshInboxSoon());
  addEventListener("online", refreshInboxSoon);
  refreshInboxSoon();
}
