// A double tap counts once. Its second tap would undo the first, or land on whatever the first had brought up.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 16;

/** Buttons with `data-repeats` are meant to be pressed again and again. */
export function ignoreSecondTaps() {
  /** @type {{ event: MouseEvent, control: Element | null } | null} */
  let last = null;
  /** @param {MouseEvent} event */
  function screen(event) {
    // A click that comes from a key has no detail.
    if (!event.detail || !(event.target instanceof Element)) return;
    const control = event.target.closest(".cell, button");
    const first = last;
    last = { event, control };
    if (!first || !control || event.timeStamp - first.event.timeStamp > DOUBLE_TAP_MS) return;
    const near = Math.hypot(event.x - first.event.x, event.y - first.event.y) < DOUBLE_TAP_PIXELS;
    const twoCells = control.matches(".cell") && first.control?.matches(".cell");
    if (control === first.control ? control.hasAttribute("data-repeats") : twoCells || !near) return;
    last = first;
    event.stopPropagation();
    event.preventDefault();
  }
  addEventListener("click", screen, { capture: true });
}
