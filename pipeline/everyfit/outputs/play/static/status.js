// Says how things stand, and offers the buttons that suit.

import { focusBoard } from "./board.js";
import { choose } from "./copying.js";
import { byId, enable, loosePiece, write } from "./dom.js";
import { isSolved, puzzle } from "./puzzle.js";
import { state, unsettled } from "./state.js";

/** @import { Placement } from "./data" */

/** @param {number} number */
const inDigits = (number) => number.toLocaleString("en");
/** @param {string[]} words */
const listed = (words) => new Intl.ListFormat("en-GB").format(words);
/** @param {Placement} placement */
const nameOf = ({ piece }) => puzzle.pieces[piece].name;
/** @param {Placement} placement */
const whereIs = ({ cells }) => cells.map((cell) => puzzle.cells[cell].name).join("; ");

/** @param {boolean} solved */
function headline(solved) {
  const { count, counting, shown, position } = state;
  const exact = counting === "done";
  const marked = new Set([...state.marks, ...state.stroke]).size;
  if (state.refusal) return position.target.board ? "Not a board" : "Not a date";
  if (state.choices.length && !state.stroke.length) return "Which?";
  if (marked) return `${marked} cell${marked === 1 ? "" : "s"} marked`;
  if (shown)
    return `${inDigits(shown.index + 1)} of ${exact ? "" : "at least "}${inDigits(Math.max(count, shown.index + 1))}`;
  if (solved) return "Solved!";
  if (count) return `${exact ? "" : "At least "}${inDigits(count)} solution${count === 1 ? "" : "s"}`;
  if (!exact) return counting === "busy" ? "Counting…" : "None found";
  return position.placed.length && state.wrong?.length !== 0 ? "Dead end" : "No solution";
}

/** @param {boolean} solved */
function advice(solved) {
  const { count, counting, shown, position, held, wrong, hinted } = state;
  if (state.refusal) return state.refusal;
  if (state.brush !== null) return "Choose a ground, and touch its cells.";
  if (shown) return position.placed.length ? "A way to finish with your pieces." : "A solution for this board.";
  if (held !== null) return `Touch where piece ${puzzle.pieces[held].name} goes, or drag it there.`;
  if (state.stroke.length) return "Lift your finger when the piece is whole.";
  if (state.choices.length) return "Touch the picture of your piece, or go on if it has more cells.";
  if (state.marks.length) return "Touch the other cells of the piece.";
  if (solved && count > 1)
    return `More pieces fit too: ${counting === "done" ? "" : "at least "}${inDigits(count)} solutions, with this one.`;
  if (solved)
    return `Every piece ${puzzle.pieces.some((each) => each.fewest < each.most) ? "that is needed " : ""}is in place.`;
  // Another reading of the touches is still open, so a dead end may be none of the player's.
  const last = state.readings.length > 1 && position.placed.at(-1);
  if (last) return `If your piece is not this ${nameOf(last)}, go on touching cells.`;
  if (wrong?.length) return `No solution remains. Take back piece${wrong[1] ? "s" : ""} ${listed(wrong.map(nameOf))}.`;
  if (wrong) return "Even the empty board cannot be solved.";
  if (counting === "done" && !count) return "No solution remains. Looking for what to take back…";
  if (counting === "stopped") return "There is too much to count. Each piece makes it quicker.";
  if (hinted) return `Piece ${nameOf(hinted)} can go there.`;
  if (position.placed.length) return "You can finish from here. Touch a piece to take it back.";
  return "Swipe over the cells that a piece covers, or choose a piece to place.";
}

/** @param {Placement} placement */
function choiceButton(placement) {
  const button = document.createElement("button");
  const name = document.createElement("span");
  name.textContent = nameOf(placement);
  button.setAttribute("aria-label", `Piece ${nameOf(placement)} on ${whereIs(placement)}`);
  const longest = Math.max(...state.choices.flatMap(({ form }) => puzzle.forms[form].box.slice(2)));
  button.append(loosePiece(placement.form, longest + 4), name);
  button.addEventListener("click", () => choose(placement));
  return button;
}

let offered = state.choices;

export function drawStatus() {
  const { count, counting, shown, position, held, choices, wrong, hinted } = state;
  const focused = document.activeElement;
  const settled = !unsettled();
  const solved = settled && isSolved(position);
  const stuck = settled && counting === "done" && !count;

  byId("count").setAttribute("aria-busy", String(counting === "busy"));
  byId("status").className = shown ? "" : solved ? "solved" : stuck || state.refusal ? "stuck" : "";
  write(byId("count"), headline(solved));
  write(byId("message"), state.note || advice(solved));
  byId("message").classList.toggle("note", Boolean(state.note));
  const last = state.ghost ?? hinted ?? position.placed.at(-1);
  write(
    byId("spoken"),
    last ? `Piece ${nameOf(last)} ${state.ghost ? "would cover" : "covers"} ${whereIs(last)}.` : "",
  );

  byId("holding").hidden = held === null;
  byId("choices").hidden = !choices.length;
  byId("take-back").hidden = !stuck || !wrong?.length || held !== null;
  byId("stepping").hidden = !shown;
  if (offered !== choices) byId("choices").replaceChildren(...choices.map(choiceButton));
  offered = choices;
  for (const motion of /** @type {const} */ (["turn", "flip"])) {
    enable(motion, held !== null && puzzle.forms[state.facing[held]][motion] !== state.facing[held]);
  }
  enable("previous", shown && (shown.index || (counting === "done" && count > 1)));
  enable("next", counting !== "done" || count > 1);
  enable("take-back", !byId("take-back").hidden);
  enable("hint", settled && !shown && !stuck && (!solved || count > 1));
  enable("undo", !settled || state.past.length);
  enable("clear", position.placed.length || state.marks.length);
  write(byId("solutions"), shown ? "Hide" : "Solutions");
  enable("solutions", settled && !stuck);
  enable("share", settled && !shown);
  if (focused && (!focused.isConnected || focused.closest("[hidden]"))) focusBoard();
}
