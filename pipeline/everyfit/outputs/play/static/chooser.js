// The controls that choose a date, labels or a board.

import { byId, enable, onPress, write } from "./dom.js";
import { findBoard, restart, setTarget } from "./game.js";
import { puzzle } from "./puzzle.js";
import { atRest, changed, state } from "./state.js";
import { daysAfter, lettersOf, readBoard, readDate, Refusal, today } from "./targets.js";

/** @import { Position, Target } from "./data" */

const dateField = byId("date", HTMLInputElement);
const lettersField = byId("letters", HTMLInputElement);
const boardList = byId("boards", HTMLSelectElement);
const labelLists = [...byId("groups").querySelectorAll("select")];
const brushes = [...byId("brushes").children];
/** @type {Target | null} The lists are set only when the target changes, so that an open one is not disturbed. */
let inLists = null;

/**
 * @param {() => void} action
 * @param {"note" | "refusal"} where The part of the state that takes a refusal's message.
 */
function unlessRefused(action, where) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    changed({ ...atRest(), [where]: error.message });
  }
}

/**
 * The board follows a field key by key, and all that is typed at one go is one move.
 * @param {HTMLInputElement} field
 * @param {() => Partial<Target>} read
 */
function followTyping(field, read) {
  /** @type {Position | null} */
  let typed = null;
  field.addEventListener("input", () => {
    const before = state.position;
    unlessRefused(() => setTarget(read(), typed === before), "refusal");
    if (state.position !== before) typed = state.position;
  });
  field.addEventListener("blur", () => (typed = null));
}

function typedDate() {
  // While a year is being typed the field holds one such as 0020, which is below its least.
  if (!dateField.validity.valid) throw new Refusal("Choose a day, a month and a year.");
  return { date: readDate(dateField.value) };
}

/** @param {number} days */
const stepDate = (days) =>
  unlessRefused(() => setTarget({ date: readDate(daysAfter(state.position.target.date, days)) }), "note");

/** A page left open overnight moves on to the new day, unless something has been played or chosen on it. */
function watchForNewDay() {
  let lastSeen = today();
  document.addEventListener("visibilitychange", () => {
    if (document.hidden || lastSeen === today()) return;
    const { position, past, marks } = state;
    const untouched = position.target.date === lastSeen && !position.placed.length && !past.length && !marks.length;
    lastSeen = today();
    if (untouched) restart({ target: { ...position.target, date: lastSeen }, placed: [] });
    else if (position.target.date !== lastSeen) changed({ note: "It is a new day. Today opens its board." });
  });
}

export function drawChooser() {
  const { target } = state.position;
  if (inLists !== target) {
    labelLists.forEach((list, at) => (list.selectedIndex = puzzle.groups[at].labels.indexOf(target.labels[at])));
    if (puzzle.boards[boardList.selectedIndex - 1] !== target.board) {
      boardList.selectedIndex = puzzle.boards.indexOf(target.board) + 1;
    }
    inLists = target;
  }
  if (!state.refusal) {
    if (dateField.value !== target.date) dateField.value = target.date;
    if (lettersOf(lettersField.value) !== target.board) lettersField.value = target.board;
  }
  lettersField.setAttribute("aria-invalid", String(state.refusal !== ""));
  // Today is never disabled, since midnight may pass with nothing drawn.
  byId("today").classList.toggle("away", target.date !== today());
  enable("edit", !state.refusal);
  byId("editor").hidden = state.brush === null;
  write(byId("edit"), state.brush === null ? "Edit" : "Done");
  byId("edit").setAttribute("aria-expanded", String(state.brush !== null));
  brushes.forEach((brush, at) => brush.setAttribute("aria-pressed", String(at === state.brush)));
}

export function listenToChooser() {
  followTyping(dateField, typedDate);
  followTyping(lettersField, () => ({ board: readBoard(lettersField.value) }));
  dateField.addEventListener("blur", () => state.refusal && changed({ refusal: "" }));
  onPress("day-before", () => stepDate(-1));
  onPress("day-after", () => stepDate(1));
  onPress("today", () => setTarget({ date: today() }));
  byId("groups").addEventListener("change", () => {
    setTarget({ labels: labelLists.map((list, at) => puzzle.groups[at].labels[list.selectedIndex]) });
  });
  boardList.addEventListener("change", () => setTarget({ board: puzzle.boards[boardList.selectedIndex - 1] }));
  onPress("random", () => {
    const others = puzzle.boards.filter((board) => board !== state.position.target.board);
    const other = others[Math.floor(Math.random() * others.length)];
    if (puzzle.boards.length > 1 && other) setTarget({ board: other });
    else findBoard((board) => setTarget({ board }));
  });
  onPress("edit", () => changed({ ...atRest(), brush: state.brush === null ? 0 : null }));
  brushes.forEach((button, brush) => button.addEventListener("click", () => changed({ brush })));
  if (puzzle.calendar.length) watchForNewDay();
}
