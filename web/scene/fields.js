// The controls that opening a scene and changing one have in common.

/** @import { Values } from "../core/forms.js" */
/** @import { State } from "../core/types.js" */
import { h } from "../core/dom.js";
import { select } from "../core/forms.js";
import { t } from "../core/language.js";
import { memberName } from "../core/people.js";
import { duration } from "../core/time.js";

const HOUR = 3600;
const USUAL_HOURS = [1, 6, 12, 24, 48, 72, 120, 168, 336];

/**
 * The characters, ticked and in the order of play.
 * @param {State} state
 * @param {string[]} cast
 */
export function castField(state, cast) {
  const others = Object.values(state.characters).filter(({ id, retired }) => !retired && !cast.includes(id));
  const characters = [...cast.map((id) => state.characters[id]).filter(Boolean), ...others];
  const moveUp = (/** @type {{currentTarget: HTMLElement}} */ { currentTarget }) => {
    const row = currentTarget.parentElement;
    // Moving the other row keeps the focus on this button.
    if (row?.previousElementSibling) row.after(row.previousElementSibling);
  };
  const rows = characters.map(({ id, name, owner }) =>
    h(
      "div",
      { class: "entry compact" },
      h(
        "label",
        { class: "tick entry-text" },
        h("input", { type: "checkbox", name: "characters", value: id, checked: cast.includes(id) }),
        h("span", null, name, " ", owner && h("span", { class: "small muted" }, memberName(state, owner))),
      ),
      h(
        "button",
        {
          type: "button",
          class: "button quiet",
          "aria-label": t("Move {name} up", { name }),
          onclick: moveUp,
        },
        "↑",
      ),
    ),
  );
  const none = h("p", { class: "hint" }, t("There are no characters yet. They can come in later."));
  return h(
    "fieldset",
    { class: "field" },
    h("legend", null, t("Who is in it")),
    h("div", null, rows.length ? rows : none),
  );
}

/** @param {string} order */
export function orderField(order) {
  const choices = [
    { value: "free", label: t("Freely") },
    { value: "rounds", label: t("In rounds: everyone once") },
    { value: "fixed", label: t("In the order listed") },
  ];
  return select(t("Turns are taken"), "order", choices, { value: order });
}

/**
 * A length of time, read back with `Values.number`.
 * @param {string} label
 * @param {string} name
 * @param {number | null} seconds
 * @param {{unset?: string, zero?: string, hint?: string}} words What null and 0 mean, where they are offered.
 */
export function periodField(label, name, seconds, { unset, zero, hint }) {
  const periods = new Set([...USUAL_HOURS.map((hours) => hours * HOUR), ...(seconds ? [seconds] : [])]);
  const choices = [
    ...(unset ? [{ value: "", label: unset }] : []),
    ...(zero ? [{ value: "0", label: zero }] : []),
    ...[...periods]
      .sort((a, b) => a - b)
      .map((period) => ({ value: String(period), label: duration(period) })),
  ];
  return select(label, name, choices, { value: seconds ?? "", hint });
}

/** @param {number | null} seconds */
export function deadlineField(seconds) {
  const words = { unset: t("As in the campaign"), zero: t("No deadline") };
  return periodField(t("Time for each move"), "deadline_seconds", seconds, words);
}

/** @param {Values} values */
export function sceneFields(values) {
  return {
    title: values.text("title"),
    characters: values.list("characters"),
    order: values.optional("order"),
    deadline_seconds: values.number("deadline_seconds") ?? null,
  };
}
