// The two ends of a stretch: buttons that fetch more, and press themselves as the reader comes near.

/** @import { Stretch } from "./stretch.js" */
import { ignoreProblem } from "../core/api.js";
import { bringForward, h } from "../core/dom.js";
import { button } from "../core/forms.js";
import { t } from "../core/language.js";

const NEAR_PIXELS = 1200;

/** @param {Stretch} stretch */
export function earlierButton(stretch) {
  const load = async () => {
    const first = document.querySelector(".story > [id]")?.id;
    await stretch.loadEarlier();
    const place = first && document.getElementById(first);
    if (place) bringForward(place, "center");
  };
  return (
    stretch.hasEarlier && h("p", { class: "earlier" }, button(t("Earlier posts"), load, { class: "quiet" }))
  );
}

/** @param {Stretch} stretch */
export function laterButton(stretch) {
  const load = () => stretch.loadLater();
  return stretch.hasLater && h("p", { class: "later" }, button(t("Later posts"), load, { class: "quiet" }));
}

/**
 * Call it as the page scrolls. Nothing loads at the very top, so that the heading can be reached.
 * @param {Stretch} stretch
 */
export function loadWhatIsNear(stretch) {
  if (stretch.loading) return;
  const top = document.querySelector(".earlier")?.getBoundingClientRect().bottom ?? -Infinity;
  const bottom = document.querySelector(".later")?.getBoundingClientRect().top ?? Infinity;
  if (bottom > 0 && bottom < innerHeight + NEAR_PIXELS) stretch.loadLater().catch(ignoreProblem);
  else if (scrollY > 0 && top > -NEAR_PIXELS) stretch.loadEarlier().catch(ignoreProblem);
}
