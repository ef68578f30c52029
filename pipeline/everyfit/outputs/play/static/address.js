// Keeps the page's address in step with the position, and makes Back close whatever covers the game.
//
// Moves make no entries in the browser's history. Help, a solution or the editor makes one, for Back to take away.

import { byId } from "./dom.js";
import { findBoard, restart } from "./game.js";
import { linkTo, readLink } from "./link.js";
import { puzzle } from "./puzzle.js";
import { atRest, changed, state } from "./state.js";
import { firstTarget } from "./targets.js";

/** WebKit throws at more than 100 changes to the history in 30 s. So after a burst, each waits its turn. */
const BURST = 20;
const TURN_MS = 400;
/** Terrain that comes with no boards has no position to open on. */
const needsBoard = puzzle.grounds.length > 0 && !puzzle.boards.length;
const helpDialog = byId("help", HTMLDialogElement);

/** Tells the entries of the game in hand from those of a link that was opened before or after it. */
let gameId = 0;
/** Whether the browser has been asked to go back, and has not yet arrived. */
let goingBack = false;
let nextTurn = -Infinity;
let turnTimer = 0;

/**
 * The position that the page opens on has no link, so a bookmark of it is always today's.
 * @param {string} link
 */
const addressOf = (link) =>
  link === linkTo({ target: firstTarget(), placed: [] }) && !needsBoard ? location.href.split("#")[0] : link;

export function writeAddress() {
  const entry = history.state;
  const link = linkTo(state.position);
  const covered = helpDialog.open || state.shown !== null || state.brush !== null;
  const upToDate = entry?.gameId === gameId && entry.link === link && entry.past.length === state.past.length;
  clearTimeout(turnTimer);
  if (goingBack || (upToDate && entry.covered === covered)) return;

  const now = performance.now();
  if (now < nextTurn) {
    turnTimer = setTimeout(writeAddress, nextTurn - now);
    return;
  }
  nextTurn = Math.max(nextTurn, now - BURST * TURN_MS) + TURN_MS;
  if (!upToDate) {
    // The entry keeps the earlier positions, so that Undo outlives a reload.
    history.replaceState({ gameId, link, past: state.past, covered: entry?.covered ?? false }, "", addressOf(link));
    writeAddress();
  } else if (covered) history.pushState({ ...entry, covered }, "");
  else {
    goingBack = true;
    history.back();
  }
}

/** Shows as much as can be read of what the address says. */
export function followAddress() {
  const entry = history.state;
  const { position, problem } = readLink(location.hash);
  const lacksBoard = needsBoard && position.target.board === firstTarget().board && (problem || !location.hash);
  gameId = entry?.gameId ?? Math.random();
  // After a reload nothing covers the game, and it is not certain what the entry before this one is.
  if (entry?.covered) history.replaceState({ ...entry, covered: false }, "");
  restart(position, { past: entry?.past && entry.link === linkTo(position) ? entry.past : [], note: problem });
  if (!lacksBoard) return;
  findBoard((board) => restart({ target: { ...position.target, board }, placed: [] }, { note: problem }));
}

export function listenToHistory() {
  helpDialog.addEventListener("close", writeAddress);
  addEventListener("popstate", () => {
    const sameGame = history.state?.gameId === gameId;
    const asked = goingBack;
    goingBack = false;
    if (sameGame && asked) return writeAddress();
    helpDialog.close();
    if (sameGame) changed({ ...atRest(), brush: null });
    else followAddress();
  });
}
