// A position as the end of the page's address: #puzzle=3fa2c1&date=2026-04-08&pieces=172.259

import { copiesLeft, hasRoom, placements, puzzle } from "./puzzle.js";
import { firstTarget, quoted, readBoard, readDate, readLabels, Refusal } from "./targets.js";

/** @import { Placement, Position } from "./data" */

/** What a sentence or a chat program may leave at the end of a link: a stop, a bracket or a quotation mark. */
const STRAY = /([.,;:!?*_)\]}>'"]|%(2[0279]|3E|5D|7D|E2%80%(9[9D]|A6)))$/i;

/** @param {Position} position */
export function linkTo({ target, placed }) {
  const fields = [
    ["puzzle", puzzle.id],
    ["date", target.date],
    ...target.labels.map((label) => ["label", label]),
    ["board", target.board],
    ["pieces", placed.map((each) => each.id).join(".")],
  ];
  return `#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}

/**
 * Changes a position to what the fields say, from the target on. Throws a `Refusal` at the first that is no good.
 * @param {URLSearchParams} fields
 * @param {Position} position
 */
function readFields(fields, position) {
  const { target } = position;
  /** @type {string[]} */
  const unknown = [];
  if ((fields.get("puzzle") ?? puzzle.id) !== puzzle.id) throw new Refusal("It is for another puzzle.");
  for (const [key, value] of fields) {
    if (key === "date" && target.date) target.date = readDate(value);
    else if (key === "board" && target.board) target.board = readBoard(value);
    else if (key === "label") target.labels = readLabels(fields.getAll(key));
    else if (key !== "puzzle" && key !== "pieces") unknown.push(key);
  }
  /** @type {Placement[]} */
  const placed = [];
  for (const word of fields.get("pieces")?.split(".") ?? []) {
    const placement = /^\d+$/.test(word) && placements[Number(word)];
    if (!placement) throw new Refusal(`${quoted(word)} is not a piece.`);
    if (!copiesLeft(placed, placement.piece) || !hasRoom({ target, placed })(placement)) {
      throw new Refusal("Its pieces do not fit on the board.");
    }
    placed.push(placement);
  }
  position.placed = placed;
  if (unknown.length) throw new Refusal(`${quoted(unknown[0])} means nothing here.`);
}

/**
 * What a link leaves out, or gets wrong, is as the page opens. `problem` is empty if all of it could be read.
 * @param {string} link
 * @returns {{ position: Position, problem: string }}
 */
export function readLink(link) {
  const position = { target: firstTarget(), placed: [] };
  try {
    readFields(new URLSearchParams(link.slice(1)), position);
    return { position, problem: "" };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const trimmed = STRAY.test(link) ? readLink(link.replace(STRAY, "")) : null;
    return trimmed?.problem === "" ? trimmed : { position, problem: `This link has a fault. ${error.message}` };
  }
}
