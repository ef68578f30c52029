// Works out which pieces a player has copied, from the cells that were touched or swiped.
//
// Touches do not say where one piece ends and the next begins, so every reading of them is kept until a later touch
// rules it out. With pieces of four and of five cells in a row, and the cells a to e in a row:
//
//   touch a, b, c, d   the short piece, or the start of the long one
//   then e             the long piece, or the short one and the start of another
//
// A swipe does say where its piece ends, since the finger is lifted there.

import { movesOver } from "./puzzle.js";

/** @import { Placement, Reading } from "./data" */

/**
 * The readings in which these cells belong to the piece that has been begun.
 * @param {Reading} reading
 * @param {number[]} cells
 * @returns {Reading[]}
 */
export function withCells({ position, begun }, cells) {
  const all = [...new Set([...begun, ...cells])];
  const moves = movesOver(position, all);
  const whole = moves.filter((move) => move.cells.length === all.length);
  const ended = whole.map((move) => ({ position: { ...position, placed: [...position.placed, move] }, begun: [] }));
  return whole.length < moves.length ? [...ended, { position, begun: all }] : ended;
}

/**
 * The readings without a cell that was touched by mistake.
 * @param {Reading[]} readings
 * @param {number} cell
 */
export function withoutCell(readings, cell) {
  return readings
    .filter(({ begun }) => begun.includes(cell))
    .flatMap(({ position, begun }) => {
      const rest = begun.filter((each) => each !== cell);
      return rest.length ? withCells({ position, begun: [] }, rest) : [{ position, begun: [] }];
    });
}

/**
 * Those that leave the fewest cells over. When the player has just finished a piece, what was meant is among them.
 * @param {Reading[]} readings
 */
function likeliest(readings) {
  const fewest = Math.min(...readings.map(({ begun }) => begun.length));
  return readings.filter(({ begun }) => begun.length === fewest);
}

/**
 * The readings after a swipe; none if no piece covers its cells.
 * A swipe is a piece of its own, unless it begins on the last piece or is not whole without what has been begun.
 * Failing that, it may finish a piece that earlier touches began in a less likely reading.
 * @param {Reading[]} readings
 * @param {number} start The cell on which the finger came down.
 * @param {number[]} cells The free cells that it passed.
 */
export function withSwipe(readings, start, cells) {
  const [resumed, alone, joined] = swiped(likeliest(readings), start, cells);
  const [resumedOther, , joinedOther] = swiped(readings, start, cells);
  const whole = [resumed, alone, joined, resumedOther, joinedOther].map((choice) =>
    choice.filter(({ begun }) => !begun.length),
  );
  return [...whole, resumedOther, joinedOther, alone].find((choice) => choice.length) ?? [];
}

/**
 * The readings if a swipe goes on with the piece on which it starts, if it is a piece of its own, and if it adds to
 * what has been begun.
 * @param {Reading[]} readings
 * @param {number} start
 * @param {number[]} cells
 */
function swiped(readings, start, cells) {
  const resumed = readings.flatMap(({ position, begun }) => {
    const last = position.placed.at(-1);
    if (begun.includes(start)) return withCells({ position, begun }, cells);
    if (begun.length || !last?.cells.includes(start)) return [];
    return withCells({ position: { ...position, placed: position.placed.slice(0, -1) }, begun: last.cells }, cells);
  });
  const alone = readings.flatMap(({ position }) => withCells({ position, begun: [] }, cells));
  return [resumed, alone, readings.flatMap((reading) => withCells(reading, cells))];
}

/**
 * What the board shows: the pieces on which the likeliest readings agree, and marks on the other cells.
 * `choices` has what each reading makes of the first piece on which they differ.
 * @param {Reading[]} readings
 */
export function agreed(readings) {
  const best = likeliest(readings);
  const [{ position, begun }] = best;
  const placed = position.placed.filter((piece) => best.every((each) => each.position.placed.includes(piece)));
  /** @param {Placement[]} pieces */
  const disputed = (pieces) => pieces.filter((piece) => !placed.includes(piece));
  return {
    placed,
    marks: [...disputed(position.placed).flatMap((piece) => piece.cells), ...begun],
    choices: [...new Set(best.flatMap((each) => disputed(each.position.placed).slice(0, 1)))],
  };
}
