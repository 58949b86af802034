// Which events stand in the story by themselves, and which only belong to another's detail.

/** @import { LogEvent } from "../core/types.js" */

/** @typedef {{event: LogEvent, folded: LogEvent[]}} Entry */

const BOOKKEEPING = new Set([
  "character.introduced",
  "check.advanced",
  "check.opposed",
  "check.scored",
  "check.side_fixed",
  "deadline.reminded",
  "deadline.set",
  "dice.drawn",
  "passage.posted",
  "text.erased",
  "turn.amended",
  "turn.retracted",
]);

/** @param {LogEvent} event */
export function isPost(event) {
  return event.type === "turn.posted" || event.type === "note.written";
}

/** @param {LogEvent} event */
export function isBookkeeping(event) {
  return BOOKKEEPING.has(event.type) || (event.type === "roll.made" && event.data.inline);
}

/**
 * @param {LogEvent[]} events In order.
 * @param {boolean} woven Whether these are a finished joint scene, in which "I am done" says nothing.
 */
export function entriesOf(events, woven) {
  /** @type {Entry[]} */
  const entries = [];
  /** @type {Map<string | null, Entry>} */
  const latestAbout = new Map();
  for (const event of events) {
    if (isBookkeeping(event) || (woven && event.type === "turn.passed")) {
      const aboutTheScene = event.subject === null || event.subject === event.scene;
      const owner = (aboutTheScene ? null : latestAbout.get(event.subject)) ?? entries.at(-1);
      owner?.folded.push(event);
    } else {
      const entry = { event, folded: [] };
      entries.push(entry);
      latestAbout.set(event.subject, entry);
    }
  }
  return entries;
}

/**
 * A post as it reads now.
 * @param {LogEvent} event
 */
export function currentOf(event) {
  const { seq, text, html, erased } = event;
  return event.current ?? { turn: event.data.turn, seq, version: 1, text, html, retracted: false, erased };
}
