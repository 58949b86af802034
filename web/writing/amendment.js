// Amending a post. The new text is a draft like any other, so closing the dialog loses nothing.

/** @import { Session } from "../core/session.js" */
/** @import { LogEvent } from "../core/types.js" */
import { Problem } from "../core/api.js";
import { openDialog } from "../core/dialogs.js";
import { h, prose } from "../core/dom.js";
import { button, form } from "../core/forms.js";
import { t } from "../core/language.js";
import { currentOf } from "../story/entries.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";

/**
 * @param {Session} session
 * @param {LogEvent} post
 */
export async function openAmendment(session, post) {
  const { turn, text, version } = currentOf(post);
  const closing = new AbortController();
  const draft = new Draft(session, `amend-${turn}`, closing.signal);
  await draft.sync();
  const untouched = () => draft.text === text;
  if (!draft.text) draft.edit({ version }, text ?? "");
  const editor = new Editor(session, draft, { label: t("The new text"), scene: post.scene, rolls: false });
  const meanwhile = h("div");

  async function amend() {
    try {
      await draft.send({
        type: "amend_turn",
        turn,
        version: draft.details.version ?? version,
        text: draft.text,
      });
      dialog.close();
    } catch (error) {
      if (!(error instanceof Problem) || error.code !== "outdated_version") throw error;
      const latest = currentOf((await session.get("/events", { subject: turn, limit: 1 })).events[0]);
      draft.edit({ version: latest.version });
      meanwhile.replaceChildren(
        h("div", { class: "preview" }, h("p", { class: "hint" }, t("It now reads:")), prose(latest.html)),
      );
      const detail = t(
        "This post was amended meanwhile. Your text is kept: save again to replace that version.",
      );
      throw new Problem({ field: "text", detail });
    }
  }

  const discard = () => {
    draft.discard();
    dialog.close();
  };
  const buttons = [
    editor.buttons(() => ({ character: post.data.character })),
    button(t("Discard"), discard, { class: "quiet" }),
  ];
  const dialog = openDialog(
    t("Amend"),
    h(
      "p",
      { class: "hint" },
      t("Earlier versions stay a tap away. Rolls and secret passages stay as they are."),
    ),
    form({ submit: t("Save"), buttons, action: () => editor.hold(amend) }, editor.element, meanwhile),
  );
  dialog.addEventListener("close", () => {
    if (untouched()) draft.discard();
    closing.abort();
  });
}
