// The session of the campaign that the reader is in. It lasts across that campaign's pages.

import { api, Problem } from "./api.js";
import { Emitter } from "./emitter.js";
import { refreshInboxSoon } from "./inbox.js";
import { t } from "./language.js";
import { Session } from "./session.js";

/** @type {Session | null} */
export let session = null;
/** @type {Emitter<{opened: Session, outdated: null}>} `outdated` asks for the page to be loaded again. */
export const sessionEvents = new Emitter();

/** @type {Session | null} */
let guarded = null;

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function enterCampaign(id, signal) {
  if (session?.id === id) return session;
  leaveCampaign();
  const viewingAs = viewedMember(id);
  const state = await api.get(`/campaigns/${id}/state`, { as: viewingAs }).catch((error) => {
    if (viewingAs && error instanceof Problem && !error.uncertain) viewAs(id, null);
    throw error;
  });
  signal.throwIfAborted();
  const opened = new Session(state, viewingAs);
  session = opened;
  opened.on("events", refreshInboxSoon);
  opened.on("reset", () => sessionEvents.emit("outdated", null));
  opened.on("gone", () => viewAs(id, null));
  sessionEvents.emit("opened", opened);
  return opened;
}

/** Start checking the host's dice and history. It works in the background, so it waits for the first page. */
export async function startWatchdog() {
  const watched = session;
  if (!watched || watched.viewingAs || watched === guarded) return;
  guarded = watched;
  const watchdog = await import("../record/watchdog.js").catch(() => null);
  if (watched.signal.aborted) return;
  // A browser does not try a failed import again, and nobody should believe in a check that is not running.
  if (watchdog) watchdog.watch(watched);
  else watched.warn("watchdog", () => t("Your rolls are not being checked. Reload the page when you can."));
}

export function leaveCampaign() {
  session?.close();
  session = null;
}

/**
 * GM: see a campaign as one of its members does, in this tab only. Null goes back to my own seat.
 * @param {string} campaign
 * @param {string | null} member
 */
export function viewAs(campaign, member) {
  try {
    sessionStorage.setItem(`as:${campaign}`, member ?? "");
  } finally {
    leaveCampaign();
    sessionEvents.emit("outdated", null);
  }
}

/** @param {string} campaign */
function viewedMember(campaign) {
  try {
    return sessionStorage.getItem(`as:${campaign}`) || null;
  } catch {
    return null;
  }
}
