// What is checked in the events of a sound chain: their texts, their dice and the commitments.

/** @import { Head, Line } from "./chain.js" */
/** @import { Draw, Proof } from "./dice-stream.js" */
import { drawsShownBy, proofHolds } from "./dice-stream.js";
import { canHash, fromHex, isHex, sha256, utf8 } from "./hashes.js";

/** @typedef {"rewritten" | "shortened" | "broken" | "text" | "dice" | "nonce" | "commitment" | "seed"} FaultKind */

export class Fault extends Error {
  /**
   * @param {FaultKind} kind
   * @param {number} seq
   */
  constructor(kind, seq) {
    super(`${kind} at event ${seq}`);
    this.kind = kind;
    this.seq = seq;
  }
}

export class Inspection {
  counts = { sealed: 0, proofs: 0, serverNonces: 0, replacedSeeds: 0 };
  #campaign;
  #me;
  /** Events up to here, and sealed ones, cannot be read. */
  #start;
  #lastSealed;
  /** @type {Map<string, {commitment: string, since: number}>} By member. */
  #pending = new Map();
  /** @type {Map<number, {dice: Draw[], open: boolean} | null>} Since the last proof: rolls, and null if sealed. */
  #unproved = new Map();
  /** @type {Set<number>} */
  #textless = new Set();

  /**
   * @param {string} campaign
   * @param {string} me
   * @param {Head} start
   */
  constructor(campaign, me, start) {
    this.#campaign = campaign;
    this.#me = me;
    this.#start = this.#lastSealed = start.seq;
    if (start.commitment) this.#commit(me, start.commitment, start.seq);
  }

  get myCommitment() {
    return this.#pending.get(this.#me)?.commitment;
  }

  /**
   * The server gave this as my commitment at the event just read.
   * @param {string} commitment
   * @param {number} seq
   */
  told(commitment, seq) {
    if (commitment !== (this.myCommitment ?? commitment)) throw new Fault("commitment", seq);
    this.#commit(this.#me, commitment, seq);
  }

  /**
   * @param {number} seq
   * @param {any} body Null if the event is sealed.
   * @param {Line} line
   */
  async read(seq, body, line) {
    if (!body) {
      this.counts.sealed++;
      this.#lastSealed = seq;
      this.#unproved.set(seq, null);
      return;
    }
    if (body.campaign !== this.#campaign || body.seq !== seq) throw new Fault("broken", seq);
    if (typeof line.text === "string") await checkText(line.text, line.text_salt, body);
    else if (body.text_digest) this.#textless.add(seq);
    try {
      await this.#readFact(body);
    } catch (error) {
      throw error instanceof TypeError ? new Fault("broken", seq) : error;
    }
  }

  finish() {
    this.#requireProved();
    // The erasure itself may be sealed.
    for (const seq of this.#textless) if (seq > this.#lastSealed) throw new Fault("text", seq);
  }

  /** @param {any} body */
  async #readFact(body) {
    const { seq, type, data } = body;
    const dice = drawsShownBy(body);
    if (dice.length) {
      this.#unproved.set(seq, { dice, open: body.audience === null });
    } else if (type === "dice.drawn") {
      await this.#prove(seq, data);
    } else if (type === "member.joined" || type === "seed.replaced") {
      if (type === "seed.replaced") this.counts.replacedSeeds++;
      this.#commit(data.member, data.commitment, seq);
    } else if (type === "text.erased") {
      for (const erased of data.events) this.#textless.delete(erased);
    } else if (type === "member.role_changed" && data.member === this.#me) {
      // A roll that the server made for me as a GM may be sealed to me now.
      if (this.#lastSealed > (this.#pending.get(this.#me)?.since ?? seq)) this.#pending.delete(this.#me);
    }
  }

  /**
   * @param {number} seq
   * @param {Proof} proof
   */
  async #prove(seq, proof) {
    const held = this.#pending.get(proof.member);
    if (held && held.commitment !== proof.commitment) {
      // Others roll in secret, but I see every roll of mine that I have been here to follow.
      if (proof.member === this.#me && this.#start > 0) throw new Fault("commitment", seq);
      if (this.#lastSealed <= held.since) throw new Fault("seed", seq);
    }
    const shown = proof.rolls.map((roll) => {
      const known = this.#unproved.get(roll);
      this.#unproved.delete(roll);
      return known === null || roll <= this.#start ? null : (known?.dice ?? []);
    });
    if (canHash() && !(await proofHolds(this.#campaign, proof, shown))) throw new Fault("dice", seq);
    this.#requireProved();
    this.#commit(proof.member, proof.next_commitment, seq);
    this.counts.proofs++;
    if (proof.nonce_by === "server") this.counts.serverNonces++;
  }

  /** A proof has its roll's audience, so that of an open roll cannot be sealed. */
  #requireProved() {
    for (const [seq, roll] of this.#unproved)
      if (roll && (roll.open || this.#lastSealed < seq)) throw new Fault("dice", seq);
    this.#unproved.clear();
  }

  /**
   * @param {string} member
   * @param {string} commitment
   * @param {number} since
   */
  #commit(member, commitment, since) {
    this.#pending.set(member, { commitment, since });
  }
}

/**
 * @param {string} text
 * @param {unknown} salt Of any other length, it could trade bytes with the text.
 * @param {{seq: number, text_digest: string | null}} body
 */
async function checkText(text, salt, body) {
  if (!canHash()) return;
  if (!isHex(salt, 16) || (await sha256(fromHex(salt), utf8(text))) !== body.text_digest)
    throw new Fault("text", body.seq);
}
