// Fingers and mice: a tap, a swipe over cells, and dragging a piece.

import { cellElements } from "./board.js";
import { copySwipe } from "./copying.js";
import { byId, loosePiece } from "./dom.js";
import { landing, paint, pieceOn, place, takeBack, touchCell, touchPiece } from "./moves.js";
import { copiesLeft, openCells, placementsOf, puzzle } from "./puzzle.js";
import { atRest, changed, state } from "./state.js";
import { LONGEST, slots } from "./tray.js";

/** A press that moves fewer pixels is a tap. */
const SLOP = 10;
/** A swipe takes a cell only this near its centre, in cells, so that to cut a corner marks nothing. */
const SWIPE_REACH = 0.42;
/** In cells, how finely a swipe is followed. */
const SWIPE_STEP = 0.1;
const boardPicture = byId("board", SVGSVGElement);
const carried = byId("carried", SVGSVGElement);
const boardMatrix = () => boardPicture.getScreenCTM() ?? new DOMMatrix();

/** @typedef {{ move: (event: PointerEvent) => void, drop?: (event: PointerEvent) => void }} Drag */

/** @type {Drag | null} The swipe or drag that is under way. */
let drag = null;

/** @param {PointerEvent} event */
function cellUnder({ clientX, clientY }) {
  const element = document.elementFromPoint(clientX, clientY);
  const cell = cellElements.findIndex((each) => each.contains(element));
  return cell < 0 ? null : cell;
}

/** @param {PointerEvent} event */
const onPicture = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(boardMatrix().inverse());

/**
 * Follows a finger over the cells. A quick one skips some between two events, so the line between those is walked.
 * @param {number} start
 * @param {PointerEvent} down
 * @param {(cell: number) => void} take Is called once for each cell.
 * @returns {Drag["move"]}
 */
function trace(start, down, take) {
  const passed = new Set([start]);
  let from = onPicture(down);
  take(start);
  return (event) => {
    // A busy browser joins the moves of one frame into one event, which would cut the corners.
    for (const to of [...(event.getCoalescedEvents?.() ?? []), event].map(onPicture)) {
      const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / (SWIPE_STEP * puzzle.size));
      for (let step = 1; step <= steps; step++) {
        const cell = cellNear(from.x + ((to.x - from.x) * step) / steps, from.y + ((to.y - from.y) * step) / steps);
        if (cell < 0 || passed.has(cell)) continue;
        passed.add(cell);
        take(cell);
      }
      from = to;
    }
  };
}

/**
 * The cell within a swipe's reach of a point of the picture, or -1.
 * @param {number} x
 * @param {number} y
 */
function cellNear(x, y) {
  const distances = puzzle.cells.map(({ centre }) => Math.hypot(x - centre[0], y - centre[1]));
  const least = Math.min(...distances);
  return least < SWIPE_REACH * puzzle.size ? distances.indexOf(least) : -1;
}

/**
 * All that one swipe paints is one move.
 * @param {number} start
 * @param {PointerEvent} down
 * @returns {Drag}
 */
function swipeToPaint(start, down) {
  const before = state.position;
  return { move: trace(start, down, (cell) => paint(cell, state.position !== before)) };
}

/**
 * Nothing is placed until the finger is lifted.
 * @param {number} start
 * @param {PointerEvent} down
 * @returns {Drag}
 */
function swipeToCopy(start, down) {
  /** @param {number} cell */
  function take(cell) {
    const free = !pieceOn(cell) && !openCells(state.position.target).includes(cell);
    if (free) changed({ stroke: [...state.stroke, cell], note: "" });
  }
  return { move: trace(start, down, take), drop: () => copySwipe(start, state.stroke) };
}

/**
 * The piece in hand follows the pointer. Off the board it goes back to the tray.
 * @param {number} piece
 * @param {number} [grip] Which of its cells it is held by.
 * @returns {Drag}
 */
function carry(piece, grip) {
  let form = -1;
  return {
    move(event) {
      if (state.held !== piece) return carried.replaceChildren();
      if (form !== state.facing[piece]) carried.replaceChildren(loosePiece((form = state.facing[piece]), LONGEST));
      const [left, top, width, height] = puzzle.forms[form].box;
      const [x, y] = puzzle.cells[placementsOf[form][0].cells[grip ?? puzzle.forms[form].grip]].centre;
      const scale = boardMatrix().a;
      carried.style.width = carried.style.height = `${LONGEST * scale}px`;
      carried.style.left = `${event.clientX - (x - left + (LONGEST - width) / 2) * scale}px`;
      carried.style.top = `${event.clientY - (y - top + (LONGEST - height) / 2) * scale}px`;
      const ghost = landing(cellUnder(event), grip);
      if (ghost !== state.ghost) changed({ ghost });
    },
    drop(event) {
      const { ghost, lifted } = state;
      const over = cellUnder(event) !== null;
      if (ghost) place(ghost);
      else if (lifted && !over) takeBack(lifted);
      else
        changed({
          ...atRest(),
          held: lifted ? null : state.held,
          note: over ? "It does not fit there this way round." : "",
        });
    },
  };
}

/**
 * @param {number} cell
 * @param {PointerEvent} down
 * @returns {Drag | null}
 */
function dragFromCell(cell, down) {
  const lifted = pieceOn(cell);
  if (state.shown) return null;
  if (state.brush !== null) return swipeToPaint(cell, down);
  if (!lifted && state.held !== null) return carry(state.held);
  if (!lifted || lifted === state.copied) return swipeToCopy(cell, down);
  state.facing[lifted.piece] = lifted.form;
  changed({ ...atRest(), held: lifted.piece, lifted });
  return carry(lifted.piece, lifted.cells.indexOf(cell));
}

/**
 * In a tray that scrolls, that is what a finger does.
 * @param {number} piece
 * @param {PointerEvent} event
 */
function dragFromTray(piece, { pointerType }) {
  const scrolls = pointerType === "touch" && byId("tray").scrollHeight > byId("tray").clientHeight;
  if (scrolls || state.shown || !copiesLeft(state.position.placed, piece)) return null;
  changed({ ...atRest(), held: piece });
  return carry(piece);
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {() => void} tap
 * @param {(down: PointerEvent) => Drag | null} begin
 */
function onGesture(element, tap, begin) {
  let dragged = false;
  // A tap is left to `click`, which screen readers and the keys of a button send too.
  element.addEventListener("click", (event) => (dragged && /** @type {UIEvent} */ (event).detail) || tap());
  element.onpointerdown = (down) => {
    if (down.button || !down.isPrimary) return;
    dragged = false;
    const pressed = new AbortController();
    /**
     * @param {"pointermove" | "pointerup" | "pointercancel"} type
     * @param {(event: PointerEvent) => void} listener
     */
    const on = (type, listener) =>
      addEventListener(type, (event) => event.pointerId === down.pointerId && listener(event), {
        signal: pressed.signal,
      });
    function release() {
      pressed.abort();
      drag = null;
      carried.replaceChildren();
    }
    on("pointermove", (event) => {
      if (!dragged && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < SLOP) return;
      if (!dragged) drag = begin(down);
      dragged = true;
      drag?.move(event);
    });
    on("pointerup", (event) => {
      drag?.drop?.(event);
      release();
    });
    on("pointercancel", () => {
      release();
      changed({ stroke: [], ghost: null, lifted: null, held: state.lifted ? null : state.held });
    });
  };
}

export function listenToPointer() {
  // Or a quick drag ends in an unseen scroll, which the next tap would only stop.
  addEventListener("touchmove", (event) => drag && event.cancelable && event.preventDefault(), { passive: false });
  cellElements.forEach((element, cell) =>
    onGesture(
      element,
      () => touchCell(cell),
      (down) => dragFromCell(cell, down),
    ),
  );
  for (const { button, piece } of slots)
    onGesture(
      button,
      () => touchPiece(piece),
      (down) => dragFromTray(piece, down),
    );
  /** @param {PointerEvent} event */
  function hover(event) {
    if (event.pointerType !== "mouse" || event.buttons) return;
    const ghost = landing(cellUnder(event));
    if (ghost !== state.ghost) changed({ ghost });
  }
  boardPicture.addEventListener("pointermove", hover);
  boardPicture.addEventListener("pointerleave", hover);
}
