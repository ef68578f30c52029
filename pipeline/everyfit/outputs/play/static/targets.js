// Dates and boards: the one to open on, and whether one that was typed or linked is any good.

import { puzzle } from "./puzzle.js";

/** @import { Target } from "./data" */

const DAY_MS = 86_400_000;
const years = puzzle.calendar.find((each) => each.unit === "year")?.numbers;

/** Its message is for the player. */
export class Refusal extends Error {}

/** @param {string} text */
export const quoted = (text) => `“${text.length > 24 ? `${text.slice(0, 24)}…` : text}”`;

/** @param {number} time */
const dateAt = (time) => new Date(time).toISOString().slice(0, 10);

/**
 * @param {string} date
 * @param {number} days
 */
export const daysAfter = (date, days) => dateAt(Date.parse(date) + days * DAY_MS);

/** By the player's clock. On a board that lacks this year, the same day of the nearest that it has. */
export function today() {
  const now = new Date();
  const distance = (/** @type {number} */ year) => Math.abs(year - now.getFullYear());
  const [year] = [...(years ?? [now.getFullYear()])].sort((one, other) => distance(one) - distance(other));
  return dateAt(Date.UTC(year, now.getMonth(), now.getDate()));
}

/** @returns {Target} */
export function firstTarget() {
  return {
    date: puzzle.calendar.length ? today() : "",
    labels: puzzle.groups.map((group) => group.labels[0]),
    board: puzzle.boards[0] ?? (puzzle.grounds[0]?.letter ?? "").repeat(puzzle.cells.length),
  };
}

/** @param {string} text */
export function readDate(text) {
  const time = Date.parse(text);
  if (Number.isNaN(time) || dateAt(time) !== text) throw new Refusal(`${quoted(text)} is not a date.`);
  const year = new Date(time).getUTCFullYear();
  if (years && !years.includes(year)) throw new Refusal(`The board has no cell for the year ${year}.`);
  return text;
}

/** @param {string} text */
export const lettersOf = (text) => text.replace(/[\s,;/|'"[\]]/g, "").toUpperCase();

/** @param {string} text */
export function readBoard(text) {
  const board = [...lettersOf(text)];
  const letters = puzzle.grounds.map((ground) => ground.letter);
  const wrong = board.find((letter) => !letters.includes(letter));
  if (wrong) throw new Refusal(`${quoted(wrong)} is not a ground. Use ${letters.join(", ")}.`);
  if (board.length !== puzzle.cells.length) {
    throw new Refusal(`A board needs ${puzzle.cells.length} letters, and this has ${board.length}.`);
  }
  return board.join("");
}

/** @param {string[]} labels */
export function readLabels(labels) {
  if (labels.length !== puzzle.groups.length) throw new Refusal("It does not have one label of each group.");
  const wrong = labels.find((label, at) => !puzzle.groups[at].labels.includes(label));
  if (wrong !== undefined) throw new Refusal(`The board has no label ${quoted(wrong)} there.`);
  return labels;
}
