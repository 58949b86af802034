// A roll's proof, and what this browser makes of it.

/** @import { Session } from "../core/session.js" */
/** @import { LogEvent } from "../core/types.js" */
/** @import { Proof } from "./dice-stream.js" */
import { ignoreProblem } from "../core/api.js";
import { h, loadStyles } from "../core/dom.js";
import { t } from "../core/language.js";
import { memberName } from "../core/people.js";
import { drawsShownBy, proofHolds, ROLL_TYPES } from "./dice-stream.js";
import { canHash } from "./hashes.js";
import { noncesSent } from "./notebook.js";

/** @typedef {"mine" | "follows" | "server" | "partial" | "failed" | "unhashed" | "unseen"} Verdict */
/** @typedef {{verdict: Verdict, proof: LogEvent | null}} Finding */

/** @type {WeakMap<Session, Map<string, Finding | null>>} By the hash of the event asked about. */
const findings = new WeakMap();

/**
 * For a live part: the proof of an event that shows dice, or of a `dice.drawn`. Null for any other.
 * @param {Session} session
 * @param {LogEvent} event
 */
export function rollProof(session, event) {
  if (event.type !== "dice.drawn" && !drawsShownBy(event).length) return null;
  const known = findings.get(session) ?? new Map();
  findings.set(session, known);
  if (!known.has(event.hash)) {
    known.set(event.hash, null);
    examine(session, event).then(
      (finding) => {
        known.set(event.hash, finding);
        session.redraw();
      },
      (error) => {
        known.delete(event.hash);
        ignoreProblem(error);
      },
    );
  }
  /** @type {Finding | null} */
  const finding = known.get(event.hash);
  return finding ? findingShown(session, finding) : h("p", { class: "small muted" }, t("Checking the dice…"));
}

/**
 * The same for a dialog, which is not drawn again.
 * @param {Session} session
 * @param {LogEvent} event A `dice.drawn`.
 */
export function settledProof(session, event) {
  const holder = h("div", null, t("Checking the dice…"));
  examine(session, event).then(
    (finding) => holder.replaceChildren(findingShown(session, finding)),
    ignoreProblem,
  );
  return holder;
}

/**
 * @param {Session} session
 * @param {Finding} finding
 */
function findingShown(session, finding) {
  const { mark, title, reason } = wording(finding.verdict);
  return h(
    "details",
    { class: `proof ${finding.verdict}` },
    h("summary", null, h("span", { class: "proof-mark", "aria-hidden": true }, mark), title),
    h("p", null, reason),
    finding.proof && figures(session, finding.proof.data),
  );
}

/**
 * @param {Session} session
 * @param {LogEvent} event
 * @returns {Promise<Finding>}
 */
async function examine(session, event) {
  await loadStyles(new URL("proof.css", import.meta.url));
  const next = { after: event.seq, type: "dice.drawn", limit: 1 };
  /** @type {LogEvent | undefined} */
  const proof = event.type === "dice.drawn" ? event : (await session.get("/events", next)).events[0];
  if (!proof || (proof !== event && !proof.data.rolls.includes(event.seq)))
    return { verdict: event.audience === null && !event.data.private ? "failed" : "unseen", proof: null };
  if (!canHash()) return { verdict: "unhashed", proof };
  /** @type {Proof} */
  const data = proof.data;
  const span = { after: data.rolls[0] - 1, before: proof.seq, type: ROLL_TYPES.join(), limit: 1000 };
  const alone = data.rolls.every((seq) => seq === event.seq);
  /** @type {LogEvent[]} The event on the page comes first: its dice are the ones that the reader sees. */
  const rolls = [event, ...(alone ? [] : (await session.get("/events", span)).events)];
  const shown = data.rolls.map((seq) => {
    const roll = rolls.find((each) => each.seq === seq);
    return roll ? drawsShownBy(roll) : null;
  });
  if (!(await proofHolds(session.id, data, shown))) return { verdict: "failed", proof };
  if (shown.includes(null)) return { verdict: "partial", proof };
  if (data.member === session.me && noncesSent(session)[data.commitment] === data.nonce)
    return { verdict: "mine", proof };
  return { verdict: data.nonce_by === "server" ? "server" : "follows", proof };
}

/** @param {Verdict} verdict */
function wording(verdict) {
  const [mark, title, reason] = {
    mine: [
      "✓",
      t("Verified by this browser"),
      t(
        "The server promised its seed before this browser chose the nonce, and the two give exactly these dice.",
      ),
    ],
    follows: [
      "✓",
      t("The dice follow from their proof"),
      t(
        "The seed and the nonce give exactly these dice. Only the browser that rolled knows who chose the nonce.",
      ),
    ],
    server: [
      "○",
      t("The server chose the nonce"),
      t(
        "The dice follow from their proof, but no player had a hand in it, so the host could have chosen them.",
      ),
    ],
    partial: [
      "○",
      t("Checked in part"),
      t("The dice that you see follow from their proof. Others were drawn with them in secret."),
    ],
    failed: [
      "✗",
      t("These dice fail the check"),
      t("They do not follow from any proof in the record. Show this to your table."),
    ],
    unhashed: ["○", t("Not checked"), t("This browser can only check on an https address.")],
    unseen: ["○", t("Not checked"), t("The proof of this roll is secret.")],
  }[verdict];
  return { mark, title, reason };
}

/**
 * @param {Session} session
 * @param {Proof} proof
 */
function figures(session, proof) {
  const row = (/** @type {string} */ name, /** @type {string} */ value) => [
    h("dt", null, name),
    h("dd", null, h("code", null, value)),
  ];
  return h(
    "dl",
    null,
    row(t("Commitment of {name}", { name: memberName(session.state, proof.member) }), proof.commitment),
    row(t("Seed"), proof.seed),
    row(t("Nonce"), proof.nonce),
    row(t("Dice drawn"), proof.draws.map(([sides, face]) => `d${sides}: ${face}`).join(", ")),
  );
}
