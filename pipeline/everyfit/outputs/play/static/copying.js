// Copying a real board: puts on the screen what `readings.js` makes of each touch and swipe.

import { setCopied, undo } from "./game.js";
import { agreed, withCells, withoutCell, withSwipe } from "./readings.js";
import { changed, state } from "./state.js";

/** @import { Placement, Reading } from "./data" */

/** Readings multiply while the player leaves a choice open. */
const MOST_READINGS = 100;
const CHOOSE_FIRST = "First touch the picture of your piece.";

const afresh = () => [{ position: state.position, begun: [] }];
const readingsSoFar = () => (state.readings.length ? state.readings : afresh());

/**
 * @param {Reading[]} readings
 * @param {string} otherwise What to say if there are none.
 */
function adopt(readings, otherwise) {
  if (!readings.length) return changed({ stroke: [], note: otherwise });
  if (state.choices.length && readings.length > Math.max(MOST_READINGS, state.readings.length)) {
    return changed({ stroke: [], note: CHOOSE_FIRST });
  }
  const { placed, marks, choices } = agreed(readings);
  const last = placed.at(-1);
  const copied = last && (last === state.copied || !state.position.placed.includes(last)) ? last : null;
  setCopied(placed, { readings, marks, choices, copied });
}

/**
 * Marks a free cell, or unmarks it.
 * @param {number} cell
 */
export function copyTouch(cell) {
  if (state.marks.includes(cell)) return adopt(withoutCell(state.readings, cell), CHOOSE_FIRST);
  adopt(
    readingsSoFar().flatMap((reading) => withCells(reading, [cell])),
    `No piece that is left fits on ${state.marks.length ? "all those cells" : "that cell"}.`,
  );
}

/**
 * @param {number} start The cell on which the finger came down.
 * @param {number[]} cells The free cells that it passed.
 */
export function copySwipe(start, cells) {
  if (!cells.length) return changed({ stroke: [] });
  // A touch that slipped is still a touch.
  if (cells.length === 1 && cells[0] === start) return copyTouch(start);
  const answersChoice = state.choices.some((choice) => choice.cells.includes(start));
  const readings = answersChoice ? afresh() : readingsSoFar();
  adopt(withSwipe(readings, start, cells), "No piece that is left fits on all those cells.");
}

/** Undo unmarks the marked cells, and keeps the other readings of the touches before them. */
export function unmarkOrUndo() {
  if (!state.marks.length || state.choices.length || state.stroke.length) return undo();
  adopt(state.marks.reduce(withoutCell, state.readings), "");
}

/** @param {Placement} choice */
export function choose(choice) {
  adopt(
    state.readings.filter(({ position }) => position.placed.includes(choice)),
    CHOOSE_FIRST,
  );
}
