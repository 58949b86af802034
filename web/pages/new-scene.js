/** @import { Values } from "../core/forms.js" */
/** @import { Page } from "../core/page.js" */
import { h } from "../core/dom.js";
import { checkbox, choiceGroup, form, input, textArea } from "../core/forms.js";
import { t } from "../core/language.js";
import { navigate } from "../core/router.js";
import { recall, remember } from "../core/storage.js";
import { castField, deadlineField, orderField, sceneFields } from "../scene/fields.js";

/** @param {Page} page */
export function render(page) {
  const { session } = page;
  const { state } = session;
  const players = Object.values(state.characters).filter(({ owner, retired }) => owner && !retired);
  const kinds = [
    { value: "turns", label: t("Turns"), hint: t("Each post is a whole turn.") },
    {
      value: "joint",
      label: t("Joint scene"),
      hint: t("Two or more players build one passage from short posts."),
    },
  ];
  const order = orderField("free");
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    order.hidden = target.value === "joint";
  };
  const draft = `draft:${session.id}:${session.me}:opening`;
  const oninput = (/** @type {{target: HTMLTextAreaElement}} */ { target }) => remember(draft, target.value);
  const action = async (/** @type {Values} */ values) => {
    const { created } = await session.send({
      type: "open_scene",
      ...sceneFields(values),
      ...(order.hidden && { order: "free" }),
      kind: values.text("kind"),
      secret: values.checked("secret"),
      text: values.optional("text"),
    });
    remember(draft, null);
    await navigate(`${session.path}/s/${created}`, { replace: true });
  };
  return [
    page.heading(t("Open a scene")),
    form(
      { submit: t("Open the scene"), action },
      input(t("Title"), "title", { required: true }),
      textArea(t("Set the scene (optional)"), "text", { rows: 5, value: recall(draft), oninput }),
      castField(
        state,
        players.map(({ id }) => id),
      ),
      h("div", { onchange }, choiceGroup(t("Kind of scene"), "kind", kinds, "turns")),
      order,
      deadlineField(null),
      checkbox(t("Secret scene"), "secret", {
        hint: t("Only its characters’ players and the GM will know of it."),
      }),
    ),
  ];
}
