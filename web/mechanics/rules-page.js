// The rules. Their text is long, so it stays out of the catalogue, in one file for each language.

/** @import { Page } from "../core/page.js" */
import { notFound, Problem } from "../core/api.js";
import { h, loadStyles } from "../core/dom.js";
import { language, t } from "../core/language.js";

/** @typedef {string | {steps: string[]} | {table: string[][]}} Block */
/** @typedef {{tab: string, title: string, lead: string, sections: {id: string, title: string, blocks: Block[]}[]}} Chapter */

// The chapter that every campaign shares. The others are named after their systems.
const PROCEDURE = "table";

/** @param {Page} page */
export async function render(page) {
  const [chapters] = await Promise.all([
    loadChapters(),
    loadStyles(new URL("rules/rules.css", import.meta.url)),
  ]);
  const shown = page.params.system ?? PROCEDURE;
  if (!Object.hasOwn(chapters, shown)) throw notFound();
  const { title, lead, sections } = chapters[shown];
  const tabs = Object.entries(chapters).map(([name, { tab }]) =>
    h(
      "a",
      {
        href: name === PROCEDURE ? "/rules" : `/rules/${name}`,
        "aria-current": name === shown ? "page" : null,
      },
      tab,
    ),
  );
  return h(
    "article",
    { class: "rules" },
    h("nav", { "aria-label": t("Chapters of the rules") }, tabs),
    page.heading(title),
    h("p", { class: "lead" }, marked(lead)),
    sections.map(({ id, title, blocks }) =>
      h("section", { id }, h("h2", null, title), blocks.map(blockShown)),
    ),
  );
}

/** @returns {Promise<Record<string, Chapter>>} */
async function loadChapters() {
  try {
    return await (await fetch(new URL(`rules/${language}.json`, import.meta.url))).json();
  } catch {
    throw new Problem({ status: 0, detail: t("Check your connection and try again.") });
  }
}

/** @param {Block} block */
function blockShown(block) {
  if (typeof block === "string") return h("p", null, marked(block));
  if ("steps" in block)
    return h(
      "ol",
      null,
      block.steps.map((step) => h("li", null, marked(step))),
    );
  const [heads, ...rows] = block.table;
  return h(
    "table",
    null,
    h(
      "thead",
      null,
      h(
        "tr",
        null,
        heads.map((head) => h("th", { scope: "col" }, head)),
      ),
    ),
    h(
      "tbody",
      null,
      rows.map((row) =>
        h(
          "tr",
          null,
          row.map((cell) => h("td", null, marked(cell))),
        ),
      ),
    ),
  );
}

/** @param {string} text With `code`, **terms** and the mark of our own readings. */
function marked(text) {
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*| ◆)/).map((piece) => {
    if (piece.startsWith("`")) return h("code", null, piece.slice(1, -1));
    if (piece.startsWith("**")) return h("b", null, piece.slice(2, -2));
    return piece === " ◆"
      ? h("span", { class: "reading", role: "img", "aria-label": t("(our reading)") }, "\u00a0◆")
      : piece;
  });
}
