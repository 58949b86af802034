// Working a roll's faces out again from its seed and nonce.

import { fromHex, hmac, isHex, sha256, utf8 } from "./hashes.js";

/** @typedef {[sides: number, face: number]} Draw */
/** @typedef {{sides: number, faces: number[], purpose?: string}} Die */
/** @typedef {{seq: number, type: string, data: any}} Fact An event, from the API or from an archive. */
/**
 * @typedef {object} Proof The data of a `dice.drawn` event.
 * @property {string} member
 * @property {string} commitment
 * @property {string} seed
 * @property {string} nonce
 * @property {"client" | "server"} nonce_by
 * @property {string} next_commitment
 * @property {Draw[]} draws
 * @property {number[]} rolls
 */

const WORDS = 2 ** 32;
const MOST_SIDES = 1_000_000;

/** @type {Record<string, (data: any) => Die[]>} The dice that each type of event takes from the stream. */
const DICE_IN = {
  "roll.made": (data) => data.dice,
  "check.rolled": (data) => data.roll.dice,
  "check.damage_rolled": (data) => data.roll.dice,
  "check.rerolled": (data) => data.roll.dice.filter((/** @type {Die} */ die) => die.purpose === "reroll"),
  "plot.twisted": (data) => [data.die],
};
export const ROLL_TYPES = Object.keys(DICE_IN);

/**
 * @param {Fact} event
 * @returns {Draw[]}
 */
export function drawsShownBy({ type, data }) {
  const dice = ROLL_TYPES.includes(type) ? DICE_IN[type](data) : [];
  return dice.flatMap(({ sides, faces }) => faces.map((face) => /** @type {Draw} */ ([sides, face])));
}

/**
 * Whether the seed is the one committed to, gives these faces, and the rolls show exactly them.
 * @param {string} campaign
 * @param {Proof} proof
 * @param {(Draw[] | null)[]} shown For each of the proof's rolls, its dice, or null if it cannot be read.
 */
export async function proofHolds(campaign, proof, shown) {
  if (!isHex(proof.seed, 32)) return false;
  if (!proof.draws.every(([sides]) => Number.isInteger(sides) && sides >= 1 && sides <= MOST_SIDES))
    return false;
  if (!proof.rolls.every((seq, index) => index === 0 || seq > proof.rolls[index - 1])) return false;
  if ((await sha256(utf8("relato-seed-1\n"), fromHex(proof.seed))) !== proof.commitment) return false;
  const words = wordsOf(proof.seed, `relato-dice-1\n${campaign}\n${proof.member}\n${proof.nonce}\n`);
  for (const [sides, face] of proof.draws) {
    let word = WORDS;
    while (word >= WORDS - (WORDS % sides)) word = (await words.next()).value;
    if ((word % sides) + 1 !== face) return false;
  }
  return showsExactly(proof.draws, shown);
}

/**
 * @param {string} seed
 * @param {string} prefix
 * @returns {AsyncGenerator<number, never>}
 */
async function* wordsOf(seed, prefix) {
  for (let block = 0; ; block++) {
    const bytes = new DataView(await hmac(seed, `${prefix}${block}`));
    for (let place = 0; place < bytes.byteLength; place += 4) yield bytes.getUint32(place);
  }
}

/**
 * @param {Draw[]} draws
 * @param {(Draw[] | null)[]} shown
 */
function showsExactly(draws, shown) {
  const spelt = (/** @type {Draw[]} */ some) => some.map((draw) => `(${draw})`).join("");
  let left = spelt(draws);
  let exact = true;
  for (const dice of shown) {
    // After a roll that cannot be read, the next one's dice may start anywhere.
    if (dice === null) {
      exact = false;
      continue;
    }
    const start = left.indexOf(spelt(dice));
    if (start < 0 || (exact && start > 0)) return false;
    left = left.slice(start + spelt(dice).length);
  }
  return !exact || left === "";
}
