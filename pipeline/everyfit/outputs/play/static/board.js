// Draws the board.

import { byId, svg } from "./dom.js";
import { openCells, placementsOf, puzzle } from "./puzzle.js";
import { onBoard, state, unsettled } from "./state.js";

/** @import { Placement } from "./data" */

export const cellElements = /** @type {SVGElement[]} */ ([...byId("cells").children]);
const faces = cellElements.map((cell) => /** @type {SVGElement} */ (cell.querySelector(".face")));
/** Ground is told by its letter too, for those who cannot tell the colours apart. */
const groundLetters = puzzle.grounds.length
  ? puzzle.cells.map(({ centre: [x, y] }, at) =>
      cellElements[at].appendChild(svg("text", { class: "letter", x, y: y + 0.36 * puzzle.size })),
    )
  : [];
/** @type {Map<Placement, Element>} Pieces stay put, so only a new one is seen to arrive. */
const drawn = new Map();

/** @param {Placement} placement */
function picture({ form, cells, piece }) {
  const [[x, y], [left, top]] = [cells, placementsOf[form][0].cells].map(([first]) => puzzle.cells[first].centre);
  return svg(
    "g",
    { class: "piece", transform: `translate(${x - left} ${y - top})`, "data-name": puzzle.pieces[piece].name },
    svg("use", { href: `#picture-${form}` }),
    svg("use", { href: `#outline-${form}`, class: "halo" }),
  );
}

export function drawBoard() {
  const { position, hinted, lifted, ghost, shown } = state;
  const marks = [...state.marks, ...state.stroke];
  const wrong = unsettled() ? null : state.wrong;
  const placed = onBoard();
  const open = openCells(position.target);
  const lying = new Map(placed.flatMap((each) => each.cells.map((cell) => [cell, puzzle.pieces[each.piece].name])));
  cellElements.forEach((element, cell) => {
    const ground = puzzle.grounds.find((each) => each.letter === position.target.board[cell]);
    if (ground) {
      faces[cell].style.fill = ground.colour;
      groundLetters[cell].textContent = ground.letter;
    }
    element.classList.toggle("open", open.includes(cell));
    element.classList.toggle("marked", marks.includes(cell));
    element.classList.toggle("asked", state.choices.some((each) => each.cells.includes(cell)));
    const empty = open.includes(cell) ? "stays open" : marks.includes(cell) ? "marked" : "empty";
    const words = [puzzle.cells[cell].name, ground?.name, lying.has(cell) ? `piece ${lying.get(cell)}` : empty];
    element.setAttribute("aria-label", words.filter(Boolean).join(", "));
  });

  for (const [placement, element] of drawn) {
    if (placed.includes(placement)) continue;
    element.remove();
    drawn.delete(placement);
  }
  for (const placement of placed) {
    const element = drawn.get(placement) ?? byId("placed").appendChild(picture(placement));
    drawn.set(placement, element);
    element.classList.toggle("wrong", wrong?.includes(placement) ?? false);
    element.classList.toggle("hinted", placement === hinted && !shown);
    element.classList.toggle("lifted", placement === lifted);
  }
  byId("ghost").replaceChildren(...(ghost ? [picture(ghost)] : []));
}

/**
 * The keyboard's place. It is drawn over the pieces, which would hide a cell's own ring.
 * @param {number} cell
 */
export function moveCursor(cell) {
  cellElements.forEach((element, at) => element.setAttribute("tabindex", at === cell ? "0" : "-1"));
  byId("cursor").setAttribute("d", faces[cell].getAttribute("d") ?? "");
}

export const focusBoard = () => cellElements.find((element) => element.tabIndex === 0)?.focus({ preventScroll: true });
