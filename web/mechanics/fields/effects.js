// Fields for choosing characters, for effects on their pools, and for named bonuses.

/** @import { Character, State } from "../../core/types.js" */
/** @import { Bonus, Effect, Guide } from "../types.js" */
import { input, select } from "../../core/forms.js";
import { t } from "../../core/language.js";
import { labelOf } from "../words.js";
import { numberIn, numberInput, repeated, setChoices, textIn } from "./controls.js";

/**
 * Whom a form may name, the likeliest first.
 * @typedef {{state: State, guide: Guide, cast: Character[]}} Company
 */

/**
 * @param {State} state
 * @param {Guide} guide
 * @param {string[]} first
 * @returns {Company}
 */
export function companyOf(state, guide, first) {
  const ids = new Set([...first, ...Object.keys(state.characters)]);
  const cast = [...ids]
    .map((id) => state.characters[id])
    .filter((character) => character && !character.retired);
  return { state, guide, cast };
}

/** @param {{id: string, name: string}[]} people Characters or members. */
export function nameChoices(people) {
  return people.map(({ id, name }) => ({ value: id, label: name }));
}

/**
 * @param {Company} company
 * @param {string} legend
 * @param {Effect[]} [initial]
 */
export function effectFields({ state, guide, cast }, legend, initial) {
  return repeated({ legend, add: t("Add an effect"), initial }, (effect) => {
    const who = select(t("Character"), "effects", nameChoices(cast), {
      value: effect?.character,
      required: true,
    });
    const pool = select(t("Pool"), "pool", [], { required: true });
    const by = numberInput(t("Change (+ or −)"), "by", { value: effect?.by });
    const offerPools = (/** @type {string | undefined} */ wanted) => {
      const character = state.characters[textIn(who)];
      const names = character?.hidden
        ? guide.pools.map(({ name }) => name)
        : Object.keys(character?.pools ?? {});
      setChoices(
        pool,
        names.map((name) => ({ value: name, label: labelOf(guide, name) })),
        wanted,
      );
    };
    offerPools(effect?.pool);
    who.addEventListener("change", () => offerPools(undefined));
    return {
      fields: [who, pool, by],
      read: () => ({ character: textIn(who), pool: textIn(pool), by: numberIn(by) ?? 0 }),
    };
  });
}

/**
 * @param {{legend: string, add: string, initial?: Bonus[]}} options
 * @param {string} field The request's.
 */
export function bonusFields(options, field) {
  return repeated(options, (bonus) => {
    const name = input(t("Reason"), field, { value: bonus?.name, required: true, maxlength: 200 });
    const by = numberInput(t("Change (+ or −)"), field, { value: bonus?.by });
    return { fields: [name, by], read: () => ({ name: textIn(name), by: numberIn(by) ?? 0 }) };
  });
}
