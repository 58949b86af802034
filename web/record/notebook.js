// What this browser has noted about one campaign. It is read afresh each time, since tabs share it.

/** @import { Session } from "../core/session.js" */
/** @import { Head } from "./chain.js" */
/** @import { FaultKind } from "./inspection.js" */
import { recall, remember } from "../core/storage.js";

/** @typedef {{kind: FaultKind, seq: number, at: string, seen: Head | null, read: boolean}} Alarm */
/**
 * @typedef {object} Notes
 * @property {Head | null} anchor The chain has been followed to here.
 * @property {number} since The event from which it has been followed without a break.
 * @property {Head[]} marks Heads seen since, which the next check must pass through.
 * @property {Head[]} skipped Heads from before a break, which a check of everything must pass through.
 * @property {Alarm[]} alarms
 */

const NONCES_KEPT = 300;

/**
 * @param {Session} session
 * @returns {Notes}
 */
export function notesOf({ id, me }) {
  return { anchor: null, since: 0, marks: [], skipped: [], alarms: [], ...recall(`record:${id}:${me}`) };
}

/**
 * @param {Session} session
 * @param {(notes: Notes) => Partial<Notes>} change
 */
export function note(session, change) {
  const notes = notesOf(session);
  remember(`record:${session.id}:${session.me}`, { ...notes, ...change(notes) });
}

/**
 * @param {Session} session
 * @returns {Record<string, string>} The nonce that this browser sent for each commitment.
 */
export function noncesSent({ id, me }) {
  return recall(`sent:${id}:${me}`) ?? {};
}

/**
 * @param {Session} session
 * @param {string} commitment
 * @param {string} nonce
 */
export function noteNonce(session, commitment, nonce) {
  const sent = Object.entries({ ...noncesSent(session), [commitment]: nonce });
  remember(`sent:${session.id}:${session.me}`, Object.fromEntries(sent.slice(-NONCES_KEPT)));
}
