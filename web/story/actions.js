// What can be done to something that was written: link, amend, retract, erase, reveal, and see its past.

/** @import { MenuItem } from "../core/dialogs.js" */
/** @import { Session } from "../core/session.js" */
/** @import { LogEvent } from "../core/types.js" */
import { ask, offerLink, openDialog, openMenu } from "../core/dialogs.js";
import { h, prose } from "../core/dom.js";
import { button } from "../core/forms.js";
import { t } from "../core/language.js";
import { timeTag } from "../core/time.js";
import { settledProof } from "../record/proof.js";
import { openAmendment } from "../writing/amendment.js";
import { askToReveal } from "../writing/readers.js";
import { currentOf, isPost } from "./entries.js";
import { readersOf, speakerOf } from "./post.js";

/**
 * @param {Session} session
 * @param {LogEvent} event
 * @param {(MenuItem | false)[]} [first] Items of the page's own.
 */
export function openEventMenu(session, event, first = []) {
  const post = isPost(event);
  const { turn, text, html, retracted } = currentOf(event);
  const own = event.actor === session.me;
  const keeper = own || session.isGm;
  const standing = post && session.plays && text !== null && !retracted;
  const retract = () =>
    ask(
      {
        title: t("Retract this post?"),
        submit: t("Retract"),
        action: () => session.send({ type: "retract_turn", turn }),
      },
      h("p", null, t("It leaves the story. Its text and its rolls stay in the record.")),
    );
  const history = () => openHistory(session, event);
  openMenu(post ? speakerOf(session.state, event) : t("Options"), [
    ...first,
    standing && own && { label: t("Amend"), action: () => openAmendment(session, event) },
    mayReveal(session, event) && { label: t("Reveal"), action: () => reveal(session, event) },
    standing &&
      keeper &&
      !!html?.includes('class="secret"') && { label: t("Reveal a secret passage"), action: history },
    post && { label: t("Versions and rolls"), action: history },
    event.scene !== null && { label: t("Link to here"), action: () => shareLink(session, event) },
    standing && keeper && { label: t("Retract"), action: retract },
    keeper &&
      text !== null && { label: t("Erase for good"), danger: true, action: () => erase(session, event) },
  ]);
}

/**
 * Every version, passage, roll and proof of a post.
 * @param {Session} session
 * @param {LogEvent} post
 */
export async function openHistory(session, post) {
  /** @type {{events: LogEvent[]}} */
  const { events } = await session.get("/events", { subject: post.data.turn, limit: 1000 });
  const item = (/** @type {LogEvent} */ event) => {
    const passage = event.type === "passage.posted";
    const isVersion = isPost(event) || event.type === "turn.amended";
    const title = isVersion ? t("Version {number}", { number: event.data.version ?? 1 }) : event.summary;
    const revealPassage = () => {
      dialog.close();
      reveal(session, event);
    };
    return h(
      "li",
      null,
      h("p", { class: "small muted" }, h("strong", null, title), " ", timeTag(event.at)),
      passage && h("p", { class: "secret-label" }, readersOf(session.state, event)),
      event.erased ? h("p", { class: "gap" }, t("This text was erased.")) : event.html && prose(event.html),
      event.type === "dice.drawn" && settledProof(session, event),
      h("p", null, passage && mayReveal(session, event) && button(t("Reveal"), revealPassage)),
    );
  };
  const told = events.filter((event) => event.type !== "deadline.set");
  const dialog = openDialog(t("Versions and rolls"), h("ol", { class: "list", tabindex: 0 }, told.map(item)));
}

/**
 * @param {Session} session
 * @param {LogEvent} event
 */
function mayReveal(session, event) {
  const kind = isPost(event) || ["passage.posted", "roll.made", "check.called"].includes(event.type);
  const keeper = session.isGm || (session.plays && event.actor === session.me);
  return kind && keeper && event.data.private === true && event.audience !== null;
}

/**
 * @param {Session} session
 * @param {LogEvent} event
 */
function reveal(session, event) {
  const within = session.state.scenes[event.scene ?? ""]?.audience ?? null;
  askToReveal(session, t("Reveal"), { event: event.seq }, event.audience ?? [], within);
}

/**
 * @param {Session} session
 * @param {LogEvent} event
 */
function erase(session, event) {
  const action = () => session.send({ type: "erase_text", event: event.seq });
  ask(
    { title: t("Erase this text for good?"), submit: t("Erase for good"), danger: true, action },
    h("p", null, t("Every version is destroyed, and a gap shows where it stood. This cannot be undone.")),
  );
}

/**
 * @param {Session} session
 * @param {LogEvent} event
 */
function shareLink(session, event) {
  offerLink(t("Link to here"), `${location.origin}${session.path}/s/${event.scene}#e${event.seq}`);
}
