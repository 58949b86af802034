// Following the hash chain through an archive, and holding it against what was seen before.

/** @import { Session } from "../core/session.js" */
import { archiveLines } from "./archive-lines.js";
import { canHash, fromHex, isHex, sha256, utf8 } from "./hashes.js";
import { Fault, Inspection } from "./inspection.js";

/** @typedef {{seq: number, hash: string, commitment?: string}} Head With my dice commitment there, if known. */
/** @typedef {{seq: number, hash: string, body?: string, digest?: string, text?: string, text_salt?: string}} Line */

/** @type {Head} */
export const GENESIS = { seq: 0, hash: "0".repeat(64) };

/**
 * Check the log from `start` to its end. Throws a Fault at the first thing wrong.
 * Without WebCrypto, the hashes that the server gives are only compared with the marks.
 * @param {Session} session
 * @param {Head} start
 * @param {Head[]} marks Heads that were seen, and must still be there.
 * @param {{signal?: AbortSignal, progress?: (done: number, total: number) => void}} [options]
 */
export async function followChain(session, start, marks, { signal = session.signal, progress } = {}) {
  const inspection = new Inspection(session.id, session.me, start);
  /** @type {Head | undefined} */
  let end;
  let last = start;
  const arrive = (/** @type {Head} */ head) => {
    last = head;
    for (const mark of marks) {
      if (mark.seq !== head.seq) continue;
      if (mark.hash !== head.hash) throw new Fault("rewritten", mark.seq);
      if (mark.commitment) inspection.told(mark.commitment, mark.seq);
    }
  };
  for await (const batch of archiveLines(session.url("/archive", { after: start.seq }), signal)) {
    if (!end && batch.length) {
      const header = parsed(batch.shift(), start.seq + 1);
      end = /** @type {Head} */ (header.head);
      const furthest = Math.max(start.seq, ...marks.map((mark) => mark.seq));
      if (!(end?.seq >= furthest)) throw new Fault("shortened", furthest);
      if ((header.after ?? GENESIS).hash !== start.hash) throw new Fault("rewritten", start.seq);
      arrive(start);
    }
    /** @type {Line[]} */
    const lines = batch.map((text, index) => parsed(text, last.seq + index + 1));
    const sound = await Promise.all(lines.map((line, index) => follows(lines[index - 1] ?? last, line)));
    for (const [index, line] of lines.entries()) {
      if (!sound[index]) throw new Fault("broken", last.seq + 1);
      await inspection.read(line.seq, line.body ? parsed(line.body, line.seq) : null, line);
      arrive(line);
    }
    if (end) progress?.(last.seq - start.seq, end.seq - start.seq);
  }
  if (last.seq !== end?.seq || last.hash !== end.hash) throw new Fault("broken", last.seq + 1);
  inspection.finish();
  return {
    head: { seq: end.seq, hash: end.hash, commitment: inspection.myCommitment },
    ...inspection.counts,
  };
}

/**
 * @param {Head} previous
 * @param {Line} line
 */
async function follows(previous, line) {
  if (line.seq !== previous.seq + 1 || !isHex(line.hash, 32) || !isHex(previous.hash, 32)) return false;
  if (!canHash()) return true;
  const digest = line.body ? await sha256(utf8(line.body)) : line.digest;
  return isHex(digest, 32) && (await sha256(fromHex(previous.hash + digest))) === line.hash;
}

/**
 * @param {string | undefined} json
 * @param {number} seq The event to blame.
 */
function parsed(json, seq) {
  try {
    return { ...JSON.parse(json ?? "") };
  } catch {
    throw new Fault("broken", seq);
  }
}
