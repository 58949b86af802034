// Sending commands so that each is carried out once, with dice that the sender can check.

/** @import { Session } from "./session.js" */
/** @import { Command, CommandReply } from "./types.js" */
import { api, Problem } from "./api.js";
import { recall, remember } from "./storage.js";

const MAY_ROLL = new Set([
  "post_turn",
  "write_note",
  "roll_dice",
  "roll_check",
  "accept_check",
  "spend_fate",
  "answer_fate",
  "twist_plot",
]);
const RETRY_WAITS_MS = [400, 1200];

/** 128 random bits. Unlike `crypto.randomUUID`, this works on plain http. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class CommandSender {
  #session;
  /** @type {Map<string, Command>} Commands that may have landed, by content: the same again keeps its id. */
  #unanswered = new Map();

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /**
   * The commitment that I know, and my nonce for it. The nonce is kept through every error until that seed
   * is spent, and is never used with another: the host could pick that seed to suit it.
   * @returns {{commitment: string, nonce: string}}
   */
  diceFields() {
    const { member, commitment } = this.#session.state.me;
    const key = `nonce:${this.#session.id}:${member}`;
    const kept = recall(key) ?? [];
    const known = kept.find((/** @type {Command} */ fields) => fields.commitment === commitment);
    if (known) return known;
    const fields = { commitment, nonce: randomId() };
    // A few are kept, since another tab may be a roll behind.
    remember(key, [fields, ...kept.slice(0, 3)]);
    return fields;
  }

  /**
   * @param {Command} command
   * @returns {Promise<CommandReply>}
   */
  async send(command) {
    const content = JSON.stringify(command);
    const dice = MAY_ROLL.has(command.type) ? this.diceFields() : {};
    const whole = this.#unanswered.get(content) ?? { id: randomId(), ...dice, ...command };
    this.#unanswered.delete(content);
    try {
      return await this.#deliver(whole).catch(async (error) => {
        if (error.code !== "outdated_commitment") throw error;
        await this.#session.refresh();
        return this.#deliver(Object.assign(whole, this.diceFields()));
      });
    } catch (error) {
      if (error instanceof Problem && error.uncertain) this.#unanswered.set(content, whole);
      throw error;
    }
  }

  /** @param {Command} command */
  async #deliver(command) {
    this.#session.emit("sending", command);
    for (let tries = 0; ; tries++) {
      try {
        const reply = await api.post(`/campaigns/${this.#session.id}/commands`, command);
        this.#session.emit("sent", { command, reply });
        return reply;
      } catch (error) {
        if (!(error instanceof Problem && error.uncertain) || tries === RETRY_WAITS_MS.length) throw error;
        await new Promise((resume) => setTimeout(resume, RETRY_WAITS_MS[tries]));
      }
    }
  }
}
