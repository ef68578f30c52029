// What the page asks of the search.

import { hasRoom, openCells, placements, puzzle } from "./puzzle.js";
import { newMemo, Search } from "./search.js";

/** @import { Placement, Position, Steps } from "./data" */

let remembered = { board: "", memo: newMemo() };

/**
 * One move leads to a state that the last count has mostly seen, so the memo is kept.
 * @param {Position} position
 */
export function searchFrom(position) {
  const { target, placed } = position;
  if (remembered.board !== target.board) remembered = { board: target.board, memo: newMemo() };
  return new Search(placements.filter(hasRoom(position)), openCells(target), placed, remembered.memo);
}

/**
 * Searches for the solutions that add a piece of this shape. If it is optional, the kept memo's counts do not apply.
 * @param {Position} position
 * @param {number} item
 */
export function searchWith(position, item) {
  const { target, placed } = position;
  const lower = [...puzzle.lower];
  lower[item] = placed.filter((each) => each.item === item).length + 1;
  if (lower[item] <= puzzle.lower[item]) return searchFrom(position);
  return new Search(placements.filter(hasRoom(position)), openCells(target), placed, newMemo(), lower);
}

/**
 * At a dead end, the pieces to take off; none if even the empty board has no solution.
 * The latest piece that is enough by itself, or else all but those that can be kept, from the first on.
 * @param {Position} position
 * @returns {Steps<Placement[]>}
 */
export function* wrongPieces({ target, placed }) {
  /** @param {Placement[]} kept */
  const finish = (kept) => searchFrom({ target, placed: kept }).seek(0);
  if (!placed.length || !(yield* finish([]))) return [];
  for (const wrong of [...placed].reverse()) {
    if (yield* finish(placed.filter((each) => each !== wrong))) return [wrong];
    yield;
  }
  /** @type {Placement[]} */
  const kept = [];
  for (const each of placed) {
    if (yield* finish([...kept, each])) kept.push(each);
    yield;
  }
  return placed.filter((each) => !kept.includes(each));
}

/**
 * A board that has a solution: any tiling, with ground put under it. Null if there is no tiling.
 * @returns {Steps<string | null>}
 */
export function* solvableBoard() {
  const shuffled = placements
    .filter((each) => puzzle.forms[each.form].needs.every(Boolean))
    .map((each) => ({ each, rank: Math.random() }))
    .sort((one, other) => one.rank - other.rank)
    .map(({ each }) => each);
  const tiling = yield* new Search(shuffled, [], [], newMemo()).seek(0);
  if (!tiling) return null;
  const choices = puzzle.cells.map(() => puzzle.grounds.map((ground) => ground.letter).join(""));
  for (const { form, cells } of tiling) cells.forEach((cell, at) => (choices[cell] = puzzle.forms[form].needs[at]));
  return choices.map((letters) => letters[Math.floor(Math.random() * letters.length)]).join("");
}
