// What it means to touch a cell or a piece, whether by finger, mouse or key.

import { choose, copyTouch } from "./copying.js";
import { setPieces, setTarget } from "./game.js";
import { copiesLeft, hasRoom, openCells, placementsOf, puzzle } from "./puzzle.js";
import { atRest, changed, state } from "./state.js";

/** @import { Placement } from "./data" */

/** @param {number} cell */
export const pieceOn = (cell) => state.position.placed.find((each) => each.cells.includes(cell));

/** The pieces on the board, but for one that is being dragged. */
const staying = () => state.position.placed.filter((each) => each !== state.lifted);

/** @param {Placement} placement */
export const place = (placement) => setPieces([...staying(), placement]);

/** @param {Placement} placement */
export function takeBack(placement) {
  state.facing[placement.piece] = placement.form;
  setPieces(state.position.placed.filter((each) => each !== placement));
}

/**
 * Where the piece in hand would cover this cell, with the cell that it is held by as near as can be.
 * @param {number | null} cell
 * @param {number} [grip]
 */
export function landing(cell, grip) {
  if (cell === null || state.held === null) return null;
  const form = state.facing[state.held];
  const [x, y] = puzzle.cells[cell].centre;
  /** @param {Placement} placement */
  function distance({ cells }) {
    const [left, top] = puzzle.cells[cells[grip ?? puzzle.forms[form].grip]].centre;
    return Math.hypot(left - x, top - y);
  }
  const fitting = placementsOf[form]
    .filter((each) => each.cells.includes(cell))
    .filter(hasRoom({ target: state.position.target, placed: staying() }));
  return fitting.sort((one, other) => distance(one) - distance(other))[0] ?? null;
}

/**
 * @param {number} cell
 * @param {boolean} [amends] Whether the same swipe has painted another cell already.
 */
export function paint(cell, amends) {
  const { board } = state.position.target;
  const { letter } = puzzle.grounds[state.brush ?? 0];
  setTarget({ board: board.slice(0, cell) + letter + board.slice(cell + 1) }, amends);
}

/** @param {number} cell */
export function touchCell(cell) {
  const lying = pieceOn(cell);
  const landed = landing(cell);
  if (state.shown) changed({ note: "Hide the solution to play on." });
  else if (state.brush !== null) paint(cell);
  else if (lying) takeBack(lying);
  else if (openCells(state.position.target).includes(cell)) changed({ note: "That cell stays open." });
  else if (landed) place(landed);
  else if (state.held !== null) changed({ note: "It does not fit there this way round." });
  else copyTouch(cell);
}

/**
 * Takes a piece in hand, or lets go of it. If it is one of the pieces that fit the marks, it goes there.
 * @param {number} piece
 */
export function touchPiece(piece) {
  const { position, choices } = state;
  const named = choices.filter((each) => each.piece === piece);
  if (state.shown) changed({ note: "Hide the solution to play on." });
  else if (named.length === 1) choose(named[0]);
  else if (copiesLeft(position.placed, piece)) changed({ ...atRest(), held: state.held === piece ? null : piece });
  else takeBack(position.placed.filter((each) => each.piece === piece).slice(-1)[0]);
}

/** @param {"turn" | "flip"} motion */
export function reorient(motion) {
  if (state.held === null) return;
  state.facing[state.held] = puzzle.forms[state.facing[state.held]][motion];
  changed({ ghost: null, note: "" });
}
