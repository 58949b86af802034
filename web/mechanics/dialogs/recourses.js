// Plot twists and Fate, outside a check.

/** @import { Session } from "../../core/session.js" */
/** @import { Scene } from "../../core/types.js" */
/** @import { Guide } from "../types.js" */
import { ask } from "../../core/dialogs.js";
import { h } from "../../core/dom.js";
import { select, textArea } from "../../core/forms.js";
import { t } from "../../core/language.js";
import { myCharacters } from "../../core/people.js";
import { numberInput } from "../fields/controls.js";
import { companyOf, nameChoices } from "../fields/effects.js";
import { reasonField } from "./affairs.js";

/**
 * The reader's own characters in a scene.
 * @param {Session} session
 * @param {Scene} scene
 */
export function playedIn(session, scene) {
  return myCharacters(session.state).filter(({ id }) => scene.characters.includes(id));
}

/**
 * @param {Session} session
 * @param {Scene} scene
 */
export function twistPlot(session, scene) {
  ask(
    {
      title: t("Twist the plot"),
      submit: t("Roll the twist"),
      action: (values) =>
        session.send({ type: "twist_plot", scene: scene.id, character: values.text("character") }),
    },
    h("p", null, t("A plot twist is a bare die: even is a critical, odd a fumble.")),
    select(t("Character"), "character", nameChoices(playedIn(session, scene))),
  );
}

/**
 * @param {Session} session
 * @param {Scene} scene
 */
export function changeDetail(session, scene) {
  ask(
    {
      title: t("Spend Fate on a detail"),
      submit: t("Spend a point"),
      action: (values) =>
        session.send({
          type: "spend_fate",
          use: "detail",
          scene: scene.id,
          character: values.text("character"),
          text: values.text("text"),
        }),
    },
    textArea(t("The small fact that changes"), "text", {
      required: true,
      rows: 3,
      hint: t("If the GM refuses it, you keep the point."),
    }),
    select(t("Character"), "character", nameChoices(playedIn(session, scene))),
  );
}

/**
 * @param {Session} session
 * @param {Scene} scene
 * @param {Guide} guide
 */
export function awardFate(session, scene, guide) {
  const { cast } = companyOf(session.state, guide, scene.characters);
  ask(
    {
      title: t("Award Fate"),
      submit: t("Award Fate"),
      action: (values) =>
        session.send({
          type: "adjust_pool",
          character: values.text("character"),
          pool: "fate",
          by: values.number("by"),
          text: values.optional("text"),
        }),
    },
    h(
      "div",
      { class: "fields" },
      select(t("Character"), "character", nameChoices(cast), { required: true }),
      numberInput(t("Points"), "by", { value: 1, min: 1 }),
    ),
    reasonField(),
  );
}
