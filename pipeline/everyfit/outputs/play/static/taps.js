// A double tap counts once. Its second tap would undo the first, or land on whatever the first had brought up.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 16;

/** @typedef {{ control: Element, time: number, x: number, y: number }} Tap */

/**
 * Buttons with `data-repeats` are meant to be pressed again and again, and small cells lie close together.
 * @param {Tap} first
 * @param {Tap} second
 */
function isDoubleTap(first, second) {
  if (second.time - first.time > DOUBLE_TAP_MS) return false;
  if (second.control === first.control) return !second.control.hasAttribute("data-repeats");
  if (first.control.matches(".cell") && second.control.matches(".cell")) return false;
  return Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_TAP_PIXELS;
}

export function ignoreSecondTaps() {
  /** @type {Tap | null} */
  let last = null;
  /** @param {MouseEvent} event */
  function filter(event) {
    const control = event.target instanceof Element && event.target.closest(".cell, button");
    // A click that comes from a key has no detail.
    if (!control || !event.detail) return;
    const tap = { control, time: event.timeStamp, x: event.x, y: event.y };
    if (last && isDoubleTap(last, tap)) {
      event.stopPropagation();
      event.preventDefault();
    } else last = tap;
  }
  addEventListener("click", filter, { capture: true });
}
