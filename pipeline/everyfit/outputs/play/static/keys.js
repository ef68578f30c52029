// The keyboard.

import { cellElements, focusBoard, moveCursor } from "./board.js";
import { byId } from "./dom.js";
import { landing, touchCell } from "./moves.js";
import { puzzle } from "./puzzle.js";
import { atRest, changed, state } from "./state.js";
import { slots } from "./tray.js";

const ARROWS = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"];
/** @type {Record<string, string | undefined>} The button that each key presses. */
const SHORTCUTS = { r: "turn", f: "flip", h: "hint", t: "take-back", u: "undo" };

/**
 * Shows where the piece in hand would go, by the keys if they are on the board, or else by the mouse.
 * @param {number} [reached] The cell that an arrow key has led to.
 */
function aim(reached) {
  const pointed = [":focus-visible", ":hover"].map((pseudo) => cellElements.findIndex((each) => each.matches(pseudo)));
  const cell = reached ?? pointed.find((at) => at >= 0);
  if (state.held !== null && !state.lifted) changed({ ghost: landing(cell ?? null) });
}

/** @param {KeyboardEvent} event */
function press({ key, target }) {
  const cell = cellElements.findIndex((each) => each === target);
  const arrow = ARROWS.indexOf(key);
  const reached = puzzle.cells[cell]?.arrows[arrow];
  const button = SHORTCUTS[key.toLowerCase()];
  if (button) byId(button).click();
  else if (key === "Escape") changed({ ...atRest(), brush: null });
  else if (state.shown && (arrow === 0 || arrow === 2)) byId(arrow ? "next" : "previous").click();
  else if (reached !== undefined) cellElements[reached].focus();
  else if (cell >= 0 && (key === "Enter" || key === " ")) touchCell(cell);
  else return false;
  aim(reached);
  return true;
}

export function listenToKeys() {
  cellElements.forEach((element, cell) => element.addEventListener("focus", () => moveCursor(cell)));
  // A piece that is chosen by key is on its way to the board.
  for (const { button } of slots) {
    button.addEventListener("click", (event) => {
      if (event.detail || state.held === null) return;
      focusBoard();
      aim();
    });
  }
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.closest("input, select, dialog");
    if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey && press(event)) event.preventDefault();
  });
}
