/** @import { Session } from "../core/session.js" */
import { h } from "../core/dom.js";
import { t } from "../core/language.js";

/**
 * Links to an event in its scene's story and in its replay.
 * @param {Session} session
 * @param {{seq: number, scene: string | null}} event
 */
export function momentLinks({ path, state }, { seq, scene }) {
  if (!scene || !state.scenes[scene]) return null;
  return [
    h("a", { href: `${path}/s/${scene}#e${seq}` }, t("In the story")),
    h("a", { href: `${path}/s/${scene}/replay?at=${seq}` }, t("Replay from here")),
  ];
}
