// Going from position to position, and back by Undo. Each is counted on arrival.

import { linkTo, readLink } from "./link.js";
import { extended, madeBy, puzzle } from "./puzzle.js";
import { searchFrom, searchWith, solvableBoard, wrongPieces } from "./questions.js";
import { inSlices } from "./slices.js";
import { atRest, changed, state, unsettled } from "./state.js";

/** @import { Placement, Position, Target } from "./data" */

const COUNT_EVERY_MS = 200;
const SEARCHING = "Looking for a solution…";
const gaveUp = () => changed({ note: "The search gave up. Place a few more pieces and try again." });
const paused = () => state.note === SEARCHING || changed({ note: SEARCHING });

/**
 * @param {Position} position
 * @param {Partial<typeof state>} [changes]
 */
function arrive(position, changes) {
  state.work.abort();
  const work = new AbortController();
  Object.assign(state, atRest(), { position, work, count: 0, counting: "busy", wrong: null, hinted: null }, changes);
  const search = searchFrom(position);
  const stop = () => changed({ count: Math.min(search.found, Number.MAX_SAFE_INTEGER), counting: "stopped" });
  let told = -Infinity;
  // Past the largest whole number that adds up exactly, the count stays a lower bound.
  inSlices(search.seek(Number.MAX_SAFE_INTEGER), work.signal, {
    paused() {
      if (performance.now() < told + COUNT_EVERY_MS) return;
      told = performance.now();
      changed({ count: search.found });
    },
    gaveUp: stop,
    done(beyond) {
      if (beyond) return stop();
      changed({ count: search.found, counting: "done" });
      if (!search.found) inSlices(wrongPieces(position), work.signal, { done: (wrong) => changed({ wrong }), gaveUp });
    },
  });
}

/**
 * Begins a game, with nothing to undo unless `changes` says so.
 * @param {Position} position
 * @param {Partial<typeof state>} [changes]
 */
export const restart = (position, changes) => arrive(position, { past: [], brush: null, ...changes });

/**
 * @param {Position} position
 * @param {Partial<typeof state>} [changes]
 * @param {boolean} [amends] Whether it is part of the last move, so that one Undo takes back both.
 */
function go(position, changes, amends) {
  const from = linkTo(state.position);
  if (linkTo(position) === from) changed({ ...atRest(), ...changes });
  else arrive(position, { past: amends ? state.past : [...state.past, from], ...changes });
}

/**
 * @param {Placement[]} placed
 * @param {Partial<typeof state>} [changes]
 */
export const setPieces = (placed, changes) => go({ target: state.position.target, placed }, changes);

/**
 * Each copied piece is one move. Undo forgets a piece that later touches have shown to be another.
 * @param {Placement[]} placed
 * @param {Partial<typeof state>} changes
 */
export function setCopied(placed, changes) {
  const { target, placed: before } = state.position;
  let kept = 0;
  while (kept < before.length && before[kept] === placed[kept]) kept++;
  const past = state.past.slice(0, state.past.length - (before.length - kept));
  for (let size = kept; size < placed.length; size++) past.push(linkTo({ target, placed: placed.slice(0, size) }));
  setPieces(placed, { ...changes, past });
}

/**
 * Another target begins with an empty board, and the same one keeps its pieces.
 * @param {Partial<Target>} parts
 * @param {boolean} [amends]
 */
export function setTarget(parts, amends) {
  const target = { ...state.position.target, ...parts };
  const same = JSON.stringify(target) === JSON.stringify(state.position.target);
  go(same ? state.position : { target, placed: [] }, {}, amends);
}

/** Takes back what is half done, or else the last move. */
export function undo() {
  const link = state.past.at(-1);
  if (unsettled() || !link) changed(atRest());
  else arrive(readLink(link).position, { past: state.past.slice(0, -1) });
}

/** @param {(board: string) => void} use */
export function findBoard(use) {
  const none = () => changed({ note: "No board with a solution was found." });
  inSlices(solvableBoard(), state.work.signal, { done: (board) => (board ? use(board) : none()), gaveUp: none });
}

export const takeBackWrong = () => setPieces(state.position.placed.filter((each) => !state.wrong?.includes(each)));

/** Places one piece of a solution: the one in hand, if there is one. */
export function hint() {
  const { position, held } = state;
  const piece = held === null ? null : puzzle.pieces[held];
  const search = piece ? searchWith(position, piece.item) : searchFrom(position);
  inSlices(search.seek(0), state.work.signal, {
    gaveUp,
    paused,
    done(found) {
      const next = found?.find((each) => !piece || each.item === piece.item);
      if (!next) return changed({ note: piece ? `No solution from here uses piece ${piece.name}.` : "" });
      const hinted = held === null ? extended(position.placed, [next])[position.placed.length] : madeBy(next, held);
      setPieces([...position.placed, hinted], { hinted, brush: null });
    },
  });
}

let showing = new AbortController();

/** @param {number | null} index Of the solution to show; null for none. */
export function show(index) {
  showing.abort();
  showing = new AbortController();
  if (index === null) return changed(atRest());
  const { position, work } = state;
  work.signal.addEventListener("abort", () => showing.abort(), { signal: showing.signal });
  inSlices(searchFrom(position).seek(index), showing.signal, {
    gaveUp,
    paused,
    done(found) {
      if (found) changed({ ...atRest(), brush: null, shown: { index, placed: extended(position.placed, found) } });
      else show(index ? 0 : null);
    },
  });
}
