// Unsent writing, saved on this device at each keystroke and on the server soon after.

/** @import { Session } from "../core/session.js" */
/** @import { Command } from "../core/types.js" */
import { api, ignoreProblem, Problem } from "../core/api.js";
import { randomId } from "../core/commands.js";
import { Emitter } from "../core/emitter.js";
import { t } from "../core/language.js";
import { toast } from "../core/notices.js";
import { recall, remember } from "../core/storage.js";

/**
 * @typedef {object} Details
 * @property {string} [id] The id that the command will have, so that it lands once from wherever it is sent.
 * @property {{nonce?: string, commitment?: string}} [dice] Those of an attempt that may have landed.
 * @property {string} [device] Where it was last saved from.
 * @property {string} [voice]
 * @property {string} [extra]
 * @property {string[]} [to]
 * @property {number} [version] Of the turn being amended.
 */
/** @typedef {{text: string, details: Details, unsaved: boolean, savedAt?: string}} Copy */
/** @typedef {{replaced: null, saved: null}} DraftEvents `replaced` means by something other than typing. */

const SAVE_AFTER_MS = 1000;

/** @extends {Emitter<DraftEvents>} */
export class Draft extends Emitter {
  #session;
  #key;
  /** @type {Copy} */
  #copy;
  #timer = 0;
  /** @type {Promise<unknown>} One request at a time, so that an old save cannot overtake a discard. */
  #queue = Promise.resolve();

  /**
   * @param {Session} session
   * @param {string} key
   * @param {AbortSignal} signal
   */
  constructor(session, key, signal) {
    super();
    this.#session = session;
    this.#key = key;
    this.#copy = this.#stored();
    session.on("state", () => this.sync(), signal);
    session.on(
      "sending",
      ({ id, nonce, commitment }) => id === this.details.id && this.edit({ dice: { nonce, commitment } }),
      signal,
    );
    document.addEventListener("visibilitychange", () => this.#onVisibilityChange(), { signal });
  }

  get text() {
    return this.#copy.text;
  }

  get details() {
    return this.#copy.details;
  }

  /** Whether the server lacks the latest of it. */
  get unsaved() {
    return this.#copy.unsaved;
  }

  /**
   * @param {Details} details
   * @param {string} [text]
   */
  edit(details, text = this.text) {
    this.#keep({
      ...this.#copy,
      text,
      details: { id: randomId(), ...this.details, ...details },
      unsaved: true,
    });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#inTurn(() => this.#push()), SAVE_AFTER_MS);
  }

  discard() {
    this.#keep({ ...this.#copy, text: "", details: {}, unsaved: true });
    this.emit("replaced", null);
    this.#inTurn(() => this.#push());
  }

  /**
   * Send the draft as this command, and discard it once that has landed.
   * @param {Command} command
   */
  async send(command) {
    this.edit({});
    try {
      const reply = await this.#session.send({ ...command, id: this.details.id, ...this.details.dice });
      this.discard();
      return reply;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error.status === 422) error.field ??= "text";
      if (error.code !== "id_reused") throw error;
      this.edit({ id: randomId(), dice: undefined });
      const detail = t(
        "This draft was already posted, perhaps in an earlier form. Look before you post it again.",
      );
      throw new Problem({ field: "text", detail });
    }
  }

  /** Take up what was written on another device, and hand over what was written here. */
  sync() {
    return this.#inTurn(async () => {
      const { drafts } = await api.get(`/campaigns/${this.#session.id}/drafts`);
      this.#reconcile(drafts[this.#key]);
      await this.#push();
    });
  }

  /** @param {{text: string, details: Details, saved_at: string} | undefined} theirs */
  #reconcile(theirs) {
    const mine = this.#copy;
    if (theirs?.saved_at === mine.savedAt) return;
    if (!mine.unsaved) {
      this.#keep({
        text: theirs?.text ?? "",
        details: theirs?.details ?? {},
        unsaved: false,
        savedAt: theirs?.saved_at,
      });
    } else if (theirs && theirs.details.device !== deviceId() && !mine.text.includes(theirs.text)) {
      // Both were written in. Nothing is thrown away, and a whisper stays one.
      const text = theirs.text.includes(mine.text) ? theirs.text : `${mine.text}\n\n${theirs.text}`;
      this.#keep({
        ...mine,
        text,
        details: { ...theirs.details, ...mine.details, to: mine.details.to ?? theirs.details.to },
      });
      if (text !== theirs.text) toast(t("You also wrote on another device. Both texts are in your draft."));
    } else {
      return;
    }
    this.emit("replaced", null);
  }

  async #push() {
    const sent = this.#copy;
    if (!sent.unsaved) return;
    const path = `/campaigns/${this.#session.id}/drafts/${this.#key}`;
    const details = { ...sent.details, device: deviceId() };
    const saved = await (sent.text ? api.put(path, { text: sent.text, details }) : api.delete(path));
    // A later page, or another tab, may have taken the draft over meanwhile.
    const stillMine = JSON.stringify(this.#stored()) === JSON.stringify(this.#copy);
    this.#copy = { ...this.#copy, unsaved: this.#copy !== sent, savedAt: saved?.saved_at };
    if (stillMine) this.#keep(this.#copy);
    this.emit("saved", null);
  }

  #onVisibilityChange() {
    if (document.hidden) {
      this.#inTurn(() => this.#push());
      return;
    }
    this.#copy = this.#stored();
    this.emit("replaced", null);
    this.sync();
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    if (navigator.onLine) this.#queue = this.#queue.then(work).catch(ignoreProblem);
    return this.#queue;
  }

  get #storageKey() {
    return `draft:${this.#session.id}:${this.#session.me}:${this.#key}`;
  }

  /** @returns {Copy} */
  #stored() {
    return recall(this.#storageKey) ?? { text: "", details: {}, unsaved: false };
  }

  /** @param {Copy} copy */
  #keep(copy) {
    this.#copy = copy;
    remember(this.#storageKey, copy);
  }
}

function deviceId() {
  if (!recall("device")) remember("device", randomId());
  return recall("device");
}
