// Counts the ways to finish a position, or goes to one of them. It branches on the item with the fewest placements.
//
// A state is a bitset of the placements that still have room. The items that those reach settle which they are, so
// with the copies that are left they are the state's key in the memo, whichever moves led there.

import { Memo } from "./memo.js";
import { placements, puzzle } from "./puzzle.js";
import { bitCount, ENTRIES, FIRST, lowestBit, Sheet, wordsFor } from "./sheet.js";

/** @import { Placement, Steps } from "./data" */

const CELLS = puzzle.cells.length;
const ITEMS = puzzle.lower.length;
const ITEM_WORDS = wordsFor(ITEMS);
const UPPER = Int32Array.from(puzzle.upper);
const AREA = new Int32Array(ITEMS);
for (const { cells, item } of placements) AREA[item] = cells.length;
/** The shapes that have copies. */
const COPIED = Int32Array.from([...UPPER.keys()].filter((item) => UPPER[item] > 1));
const KEY = ITEM_WORDS + COPIED.length;

/** A move is a placement's id, or `GAP`, which leaves the cell that is branched on empty. */
const GAP = -1;
const NO_MOVE = -2;
const UNKNOWN = -1;
const NODES_PER_STEP = 256;

/** Searches may share one as long as they have the same bounds, and the same placements suit the ground. */
export const newMemo = () => new Memo(KEY);

/** A state on the way from the position to where the search is. */
class Frame {
  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    this.live = new Int32Array(wordsFor(sheet.ids.length));
    this.key = new Int32Array(KEY);
    /** The cells that the pieces still needed will cover. */
    this.owed = 0;
    /** The item that it branches on; the word of its placements that is next, and what is left of the last. */
    this.item = 0;
    this.word = 0;
    this.bits = 0;
    this.mayLeave = false;
    this.move = NO_MOVE;
  }

  /** The gap comes last, so fuller solutions come first. */
  nextMove() {
    const { rows, words, ids } = this.sheet;
    while (!this.bits && this.word < words) this.bits = rows[this.item * words + this.word] & this.live[this.word++];
    if (this.bits) {
      const at = 32 * (this.word - 1) + lowestBit(this.bits);
      this.bits &= this.bits - 1;
      return ids[at];
    }
    if (!this.mayLeave) return NO_MOVE;
    this.mayLeave = false;
    return GAP;
  }
}

export class Search {
  /**
   * @param {Placement[]} free Those whose cells are free, in the order to try them.
   * @param {number[]} open The cells that need no cover.
   * @param {Placement[]} placed
   * @param {Memo} memo
   * @param {number[]} [lower] How often each item must be covered.
   */
  constructor(free, open, placed, memo, lower = puzzle.lower) {
    this.lower = Int32Array.from(lower);
    this.memo = memo;
    /** The solutions that it has passed. */
    this.found = 0;
    /** It stops at the solution with this number. */
    this.wanted = Infinity;
    this.nodes = 0;
    this.depth = 0;
    /** [item] How often it is covered. */
    this.used = new Int32Array(ITEMS);
    for (const item of [...open, ...placed.flatMap((each) => [...each.cells, each.item])]) this.used[item]++;

    const live = free.filter(({ form, item }) => puzzle.forms[form].like === form && this.used[item] < UPPER[item]);
    const sheet = new Sheet(live.length);
    sheet.ids.set(live.map((each) => each.id));
    this.frames = Array.from({ length: CELLS + 1 }, () => new Frame(sheet));
    /** [depth] `found` and `nodes` on entering it. */
    this.before = new Float64Array(2 * (CELLS + 1));
    const [root] = this.frames;
    sheet.fill(live.length, root.live);
    for (let item = 0; item < ITEMS; item++) {
      if (this.used[item] < UPPER[item]) root.key[item >> 5] |= 1 << item;
      root.owed += Math.max(0, lower[item] - this.used[item]) * AREA[item];
    }
  }

  /**
   * The placements that solution `wanted`, from 0, adds. If there are not so many, null, and `found` is their number.
   * @param {number} wanted
   * @returns {Steps<Placement[] | null>}
   */
  *seek(wanted) {
    this.wanted = wanted;
    const known = this.used.some((used, item) => used > UPPER[item]) ? 0 : this.enter(this.frames[0]);
    if (known === UNKNOWN) while (this.advance()) yield;
    else this.found = known;
    if (this.found <= wanted) return null;
    return this.frames.slice(0, this.depth).flatMap(({ move }) => (move === GAP ? [] : [placements[move]]));
  }

  /** Searches a little, and says whether there is more to do. */
  advance() {
    const { frames, before } = this;
    for (let step = 0; step < NODES_PER_STEP; step++) {
      const { depth } = this;
      const frame = frames[depth];
      frame.move = frame.nextMove();
      if (frame.move === NO_MOVE) {
        this.memo.set(frame.key, this.found - before[2 * depth], this.nodes - before[2 * depth + 1]);
        if (depth === 0) return false;
      } else {
        this.make(frame, frames[++this.depth]);
        const known = this.enter(frames[depth + 1]);
        if (known === UNKNOWN) continue;
        this.found += known;
        if (this.found > this.wanted) return false;
      }
      const { move } = frames[--this.depth];
      if (move !== GAP) this.used[ENTRIES[FIRST[move + 1] - 1]]--;
    }
    return true;
  }

  /**
   * Sets up the state after a frame's move. Its key begins as the items that are still open.
   * @param {Frame} from
   * @param {Frame} to
   */
  make(from, to) {
    const { sheet, move } = from;
    const { rows, words } = sheet;
    const { live, key } = to;
    this.nodes++;
    to.sheet = sheet;
    to.owed = from.owed;
    for (let word = 0; word < ITEM_WORDS; word++) key[word] = from.key[word];
    if (move === GAP) {
      key[from.item >> 5] &= ~(1 << from.item);
      for (let word = 0; word < words; word++) live[word] = from.live[word] & ~rows[from.item * words + word];
      return;
    }
    let end = FIRST[move + 1];
    const shape = ENTRIES[end - 1];
    if (this.used[shape]++ < this.lower[shape]) to.owed -= AREA[shape];
    if (this.used[shape] < UPPER[shape]) end--;
    for (let entry = FIRST[move], source = from.live; entry < end; entry++, source = live) {
      const item = ENTRIES[entry];
      key[item >> 5] &= ~(1 << item);
      for (let word = 0, row = item * words; word < words; word++) live[word] = source[word] & ~rows[row + word];
    }
  }

  /**
   * The state's number of solutions if that is plain. Otherwise it is made ready to branch.
   * @param {Frame} frame
   */
  enter(frame) {
    const { used, lower } = this;
    const { live, key } = frame;
    const { rows, words } = frame.sheet;
    let fewest = 1 << 20;
    let room = 0;
    for (let at = 0; at < ITEM_WORDS; at++) {
      for (let open = key[at]; open; open &= open - 1) {
        const item = 32 * at + lowestBit(open);
        let moves = 0;
        for (let word = 0, row = item * words; word < words && moves < fewest; word++) {
          moves += bitCount(rows[row + word] & live[word]);
        }
        const needed = lower[item] - used[item];
        if (moves === 0) {
          if (needed > 0) return 0;
          key[at] &= ~(1 << item);
          continue;
        }
        // Each solution must take just one of the moves, so a shape will do only if exactly one copy is to come.
        if (item < CELLS) room++;
        else if (needed !== 1 || UPPER[item] !== lower[item]) continue;
        if (needed === 0) moves++;
        if (moves < fewest) {
          fewest = moves;
          frame.item = item;
        }
      }
    }
    if (room < frame.owed) return 0;
    if (room === 0) return 1;

    for (let at = 0; at < COPIED.length; at++) {
      // Copies that there is no room for make no difference.
      const shape = COPIED[at];
      const most = Math.min(UPPER[shape] - used[shape], Math.floor(room / AREA[shape]));
      key[ITEM_WORDS + at] = (Math.max(0, lower[shape] - used[shape]) << 16) | most;
    }
    const known = this.memo.get(key);
    if (known >= 0 && this.found + known <= this.wanted) return known;

    // Below a narrow branch a new sheet would not pay.
    if (fewest > 3) frame.sheet = frame.sheet.condensed(live);
    frame.word = frame.bits = 0;
    frame.mayLeave = lower[frame.item] === 0 && room > frame.owed;
    this.before[2 * this.depth] = this.found;
    this.before[2 * this.depth + 1] = this.nodes;
    return UNKNOWN;
  }
}
