// What the scene page calls.

/** @import { Session } from "../core/session.js" */
/** @import { FullScene, LogEvent } from "../core/types.js" */
import { attempt, button } from "../core/forms.js";
import { t } from "../core/language.js";
import "./views.js";

export { eventDetail } from "./event-detail.js";
export { openAffairs } from "./open-affairs.js";

/**
 * @param {Session} session
 * @param {FullScene} scene
 */
export function sceneTools(session, scene) {
  /** @type {[string, "rollDice" | "callCheck" | "openConflict" | "showCast" | "moreTools"][]} */
  const tools = [
    [t("Roll dice"), "rollDice"],
    [t("Call a check"), "callCheck"],
    [t("Open a conflict"), "openConflict"],
    [t("Pools"), "showCast"],
    [t("More moves"), "moreTools"],
  ];
  return tools.map(([label, tool]) =>
    button(label, async () => (await import("./dialogs/tools.js"))[tool](session, scene), {
      key: tool,
      class: "quiet",
      "aria-haspopup": "dialog",
    }),
  );
}

/**
 * @param {Session} session
 * @param {FullScene} scene
 * @param {LogEvent} turnEvent
 */
export function objectTo(session, scene, turnEvent) {
  attempt(async () => (await import("./dialogs/tools.js")).openConflict(session, scene, turnEvent));
}
