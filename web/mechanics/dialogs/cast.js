// The pools and sustained powers of a scene's cast, at a glance.

/** @import { Session } from "../../core/session.js" */
/** @import { Character, Scene } from "../../core/types.js" */
/** @import { Guide } from "../types.js" */
import { openDialog } from "../../core/dialogs.js";
import { h, patch } from "../../core/dom.js";
import { button } from "../../core/forms.js";
import { t } from "../../core/language.js";
import { avatar, isMine } from "../../core/people.js";
import { loadGuide } from "../lookups.js";
import { poolMeters } from "../pools.js";
import { clockLine, setPowerCost } from "./powers.js";

/**
 * @param {Session} session
 * @param {Scene} scene
 */
export async function showCast(session, scene) {
  const guide = await loadGuide(session);
  const content = h("div");
  const draw = () => patch(content, castShown(session, session.state.scenes[scene.id] ?? scene, guide));
  const closed = new AbortController();
  draw();
  session.on("change", draw, closed.signal);
  openDialog(t("Pools"), content).addEventListener("close", () => closed.abort());
}

/**
 * @param {Session} session
 * @param {Character} character
 * @param {Character["sustained"]} powers
 */
export function sustainedList(session, character, powers) {
  const manages = session.isGm || isMine(session.state, character);
  return powers.map((held) => {
    const { scene, power, hourly_cost: cost } = held;
    const end = () => session.send({ type: "end_power", scene, character: character.id, power });
    return h(
      "p",
      { class: "row small", key: `${scene} ${power}` },
      h("span", { class: "entry-text" }, t("Sustaining {power}, at {cost} an hour", { power, cost })),
      manages && button(t("End it"), end, { class: "quiet" }),
      session.isGm &&
        button(t("Set the cost"), () => setPowerCost(session, character, held), { class: "quiet" }),
    );
  });
}

/**
 * @param {Character} character
 */
export function conditionTags({ down, retired, approved }) {
  const conditions = [
    down && t("Out of action"),
    retired && t("Out of play"),
    !approved && t("Awaits the GM"),
  ];
  return conditions.map((condition) => condition && h("span", { class: "tag" }, condition));
}

/**
 * @param {Session} session
 * @param {Scene} scene
 * @param {Guide} guide
 */
function castShown(session, scene, guide) {
  const { state } = session;
  const heldHere = (/** @type {Character} */ { sustained }) =>
    sustained.filter((held) => held.scene === scene.id);
  const checks = Object.values(session.scene(scene.id)?.checks ?? {});
  const involved = new Set([
    ...scene.characters,
    ...checks.flatMap((check) =>
      check.sides.map((/** @type {{character: string}} */ side) => side.character),
    ),
  ]);
  const cast = Object.values(state.characters).filter(
    (character) => involved.has(character.id) || heldHere(character).length > 0,
  );
  const entries = cast.map((character) =>
    h(
      "li",
      { key: character.id },
      h(
        "div",
        { class: "row" },
        avatar(state, character.id),
        h("a", { href: `${session.path}/characters/${character.id}` }, character.name),
        conditionTags(character),
      ),
      character.hidden
        ? h("p", { class: "hint" }, t("This sheet is hidden from you."))
        : poolMeters(character, guide),
      sustainedList(session, character, heldHere(character)),
    ),
  );
  return [
    cast.length
      ? h("ul", { class: "list cast-pools" }, entries)
      : h("p", { class: "empty" }, t("Bring a character into this scene first.")),
    (guide.sustains || scene.clock > 0) && h("p", { class: "hint" }, clockLine(scene)),
  ];
}
