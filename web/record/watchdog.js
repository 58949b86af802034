// Keeping the host honest in the background: my rolls, and the history that I have seen.

/** @import { Session } from "../core/session.js" */
/** @import { Command, CommandReply } from "../core/types.js" */
/** @import { Head } from "./chain.js" */
import { ignoreProblem } from "../core/api.js";
import { raiseAlarm, showAlarms } from "./alarms.js";
import { followChain, GENESIS } from "./chain.js";
import { drawsShownBy, proofHolds } from "./dice-stream.js";
import { canHash } from "./hashes.js";
import { Fault } from "./inspection.js";
import { note, noteNonce, notesOf } from "./notebook.js";

// A hash is noted the moment it is seen, so the check can wait for more to gather.
const GATHER_MS = 30_000;
const LONGEST_TAIL = 2000;
const MARKS_KEPT = 40;

/** @type {WeakMap<Session, Promise<unknown>>} */
const queues = new WeakMap();

/** @param {Session} session */
export function watch(session) {
  const { signal } = session;
  let timer = 0;
  const check = () => {
    clearTimeout(timer);
    timer = 0;
    return catchUp(session).catch(ignoreProblem);
  };
  const headGiven = () => {
    mark(session, session.head);
    return check();
  };
  session.on("state", headGiven, signal);
  session.on(
    "events",
    (events) => {
      const { seq, hash } = events[events.length - 1];
      mark(session, { seq, hash });
      timer ||= setTimeout(check, GATHER_MS);
    },
    signal,
  );
  session.on(
    "sending",
    ({ commitment, nonce }) => commitment && nonce && noteNonce(session, commitment, nonce),
    signal,
  );
  session.on(
    "sent",
    async ({ command, reply }) => {
      const fault = await faultInMyRoll(session, command, reply);
      if (fault) raiseAlarm(session, fault);
      const proof = reply.events.find((event) => event.type === "dice.drawn");
      if (!proof) return;
      mark(session, { seq: proof.seq, hash: proof.hash });
      await check();
    },
    signal,
  );
  addEventListener("storage", ({ key }) => key?.startsWith("record:") && showAlarms(session), { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  showAlarms(session);
  // The first page was drawn from this, before the watch began.
  mark(session, session.firstHead);
  headGiven();
}

/**
 * Follow the chain from where the last check ended, if anything has been seen since.
 * @param {Session} session
 */
export function catchUp(session) {
  return inTurn(session, async () => {
    const { anchor, marks } = notesOf(session);
    if (!anchor || !marks.length) return;
    const [latest] = marks.slice(-1);
    if (latest.seq - anchor.seq > LONGEST_TAIL) return skipAhead(session, anchor, marks);
    const { head } = await followChain(session, anchor, marks);
    advance(session, head, marks);
  });
}

/**
 * Follow the whole chain. Resolves with what was checked, or with the Fault.
 * @param {Session} session
 * @param {{signal: AbortSignal, progress: (done: number, total: number) => void}} options
 */
export function checkEverything(session, options) {
  return inTurn(session, async () => {
    const { anchor, marks, skipped } = notesOf(session);
    const heads = [...skipped, anchor ?? GENESIS, ...marks].map(({ seq, hash }) => ({ seq, hash }));
    const report = await followChain(session, GENESIS, heads, options);
    note(session, () => ({ since: 0, skipped: [] }));
    return report;
  });
}

/**
 * One check at a time, and any Fault raises the alarm.
 * @template Result
 * @param {Session} session
 * @param {() => Promise<Result>} work
 * @returns {Promise<Result | Fault>}
 */
function inTurn(session, work) {
  const run = async () => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      raiseAlarm(session, error);
      await startAfresh(session).catch(ignoreProblem);
      return error;
    } finally {
      session.redraw();
    }
  };
  const result = (queues.get(session) ?? Promise.resolve()).then(run, run);
  queues.set(session, result);
  return result;
}

/**
 * @param {Session} session
 * @param {Head} head
 */
function mark(session, head) {
  note(session, ({ anchor, marks }) => {
    if (!anchor) return { anchor: head, since: head.seq };
    if ([anchor, ...marks].some((known) => covers(known, head))) return {};
    return { marks: [...marks.slice(0, MARKS_KEPT - 1), head] };
  });
}

/**
 * @param {Head} known
 * @param {Head} head
 */
function covers(known, { seq, hash, commitment = known.commitment }) {
  return known.seq === seq && known.hash === hash && known.commitment === commitment;
}

/**
 * Another tab may have checked further, or seen more, meanwhile.
 * @param {Session} session
 * @param {Head} head
 * @param {Head[]} passed
 */
function advance(session, head, passed) {
  note(session, ({ anchor, marks }) => ({
    anchor: anchor && anchor.seq > head.seq ? anchor : head,
    marks: marks.filter((each) => ![head, ...passed].some((known) => covers(known, each))),
  }));
}

/**
 * Too much is new to fetch unasked. Take the server's word for now, and keep the old head for later.
 * @param {Session} session
 * @param {Head} anchor
 * @param {Head[]} marks
 */
async function skipAhead(session, anchor, marks) {
  const [latest] = marks.slice(-1);
  const seen = marks.findLast(({ seq }) => latest.seq - seq > LONGEST_TAIL) ?? anchor;
  const then = await session.get("/state", { at: seen.seq });
  if (then.hash !== seen.hash) throw new Fault("rewritten", seen.seq);
  note(session, ({ skipped }) => ({ since: latest.seq, skipped: [...skipped.slice(0, MARKS_KEPT), seen] }));
  advance(session, latest, marks);
}

/**
 * After an alarm, watch the log as it now is, so that a second change is noticed too.
 * @param {Session} session
 */
async function startAfresh(session) {
  const { seq, hash, me } = await session.get("/state");
  note(session, () => ({
    anchor: { seq, hash, commitment: me.commitment },
    since: seq,
    marks: [],
    skipped: [],
  }));
}

/**
 * @param {Session} session
 * @param {Command} command
 * @param {CommandReply} reply
 */
async function faultInMyRoll(session, command, { events }) {
  const rolls = events.filter((event) => drawsShownBy(event).length);
  const proof = events.find((event) => event.type === "dice.drawn");
  if (!proof) return rolls.length ? new Fault("dice", rolls[0].seq) : null;
  const { member, commitment, nonce } = proof.data;
  if (member !== session.me || commitment !== command.commitment || nonce !== command.nonce)
    return new Fault("nonce", proof.seq);
  const holds = !canHash() || (await proofHolds(session.id, proof.data, rolls.map(drawsShownBy)));
  return holds ? null : new Fault("dice", proof.seq);
}
