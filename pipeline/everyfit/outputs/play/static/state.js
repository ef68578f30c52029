// All that the screen shows. Whoever changes it calls `changed`.

import { puzzle } from "./puzzle.js";
import { firstTarget } from "./targets.js";

/** @import { Placement, Position, Reading } from "./data" */

export const state = {
  /** @type {Position} */
  position: { target: firstTarget(), placed: [] },
  /** @type {string[]} Links to the positions that Undo returns to, the latest last. */
  past: [],
  /** Aborted when the position changes, which ends all work on it. */
  work: new AbortController(),
  /** The solutions that remain. It is a lower bound unless `counting` is "done". */
  count: 0,
  /** @type {"busy" | "done" | "stopped"} */
  counting: "busy",
  /** @type {Placement[] | null} At a dead end, once it is known, what to take back. */
  wrong: null,
  /** @type {{ index: number, placed: Placement[] } | null} The solution that was asked for. */
  shown: null,

  /** The form that each piece has in the tray; -1 if it fits nowhere. */
  facing: puzzle.pieces.map((_, piece) => puzzle.forms.findIndex((form) => form.piece === piece)),
  /** @type {number | null} The piece in hand. */
  held: null,
  /** @type {Placement | null} Where it would go. */
  ghost: null,
  /** @type {Placement | null} The piece that is being dragged from its place. */
  lifted: null,
  /** @type {Reading[]} While a real board is being copied, what its cells may mean. */
  readings: [],
  /** @type {number[]} The copied cells that are not yet part of a piece on the board. */
  marks: [],
  /** @type {Placement[]} The pieces that fit the marks equally well. */
  choices: [],
  /** @type {Placement | null} The piece that has just been copied. A swipe from it adds to it, and does not drag it. */
  copied: null,
  /** @type {number[]} The cells that a finger has swiped over, until it is lifted. */
  stroke: [],
  /** Why what is typed in a field is not a date or a board. */
  refusal: "",
  /** @type {Placement | null} */
  hinted: null,
  /** @type {number | null} While the board is edited, the ground that a touch gives. */
  brush: null,
  /** A sentence on the last thing done. */
  note: "",
};

/** @type {(() => void)[]} */
const watchers = [];

/** @param {() => void} watcher */
export const watch = (watcher) => watchers.push(watcher);

/** @param {Partial<typeof state>} [changes] */
export function changed(changes) {
  Object.assign(state, changes);
  for (const watcher of watchers) watcher();
}

/** The pieces that the board shows. */
export const onBoard = () => state.shown?.placed ?? state.position.placed;

/** Whether the screen shows more than the position. No count, hint, solution or link is then given. */
export const unsettled = () => state.marks.length > 0 || state.stroke.length > 0 || state.refusal !== "";

/** Nothing in hand, marked, half typed or shown. */
export const atRest = () => ({
  held: null,
  ghost: null,
  lifted: null,
  readings: [],
  marks: [],
  choices: [],
  copied: null,
  stroke: [],
  refusal: "",
  shown: null,
  note: "",
});
