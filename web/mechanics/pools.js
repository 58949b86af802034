// A sheet's pools as meters, and the effects that move them.

/** @import { Character, State } from "../core/types.js" */
/** @import { Effect, Guide } from "./types.js" */
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { characterName } from "../core/people.js";
import { labelOf, signed } from "./words.js";

/**
 * @param {Character} character
 * @param {Guide | null} guide
 */
export function poolMeters(character, guide) {
  const meters = Object.keys(character.pools).map((name) => poolMeter(character, guide, name));
  return h("div", { class: "pools" }, meters);
}

/**
 * @param {Character} character
 * @param {Guide | null} guide
 * @param {string} name
 */
export function poolMeter(character, guide, name) {
  const { value, max } = character.pools[name];
  return h(
    "div",
    { class: character.harm_pools.includes(name) ? "pool harm" : "pool", key: name },
    h("span", { class: "pool-name" }, labelOf(guide, name)),
    " ",
    h("span", { class: "pool-value" }, max === null ? value : t("{value} of {max}", { value, max })),
    max ? h("meter", { value, max, "aria-hidden": true }) : null,
  );
}

/**
 * @param {{state: State, guide: Guide | null}} context
 * @param {Effect[]} effects
 * @param {string} [lead]
 */
export function effectList({ state, guide }, effects, lead) {
  const tags = effects.map(({ character, pool, by }) => [
    " ",
    h(
      "span",
      { class: "effect" },
      `${characterName(state, character)}: ${labelOf(guide, pool)} ${signed(by)}`,
    ),
  ]);
  return effects.length > 0 && h("p", { class: "effects" }, lead, tags);
}
