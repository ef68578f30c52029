// Prepares the page for printing. Each picture gets a copy for the paper, in which no word is under 8 points.

import { element } from "./elements.js";

// In pixels. The width fits within the margins of both A4 and Letter.
const PAPER_WIDTH = 680;
const HALF_WIDTH = 330;
const LEAST_LETTERS = 11;
const LARGEST_SCALE = 1.5;
const UNCUT = 3; // a word keeps at least so many letters

/** @param {SVGTextElement} text */
const sizeOf = (text) => Number(text.getAttribute("font-size"));

/** Enlarge a word about its middle, and cut it to about the width that it had. @param {SVGTextElement} text @param {number} size */
function enlarge(text, size) {
  const letters = [...(text.textContent ?? "")];
  const lines = 1 + text.childElementCount;
  const room = Math.max(UNCUT, Math.floor(((letters.length / lines) * sizeOf(text)) / size));
  if (letters.length > room + 1) text.textContent = `${letters.slice(0, room).join("")}…`;
  const drop = 0.35 * (size - sizeOf(text)) + 0.55 * (lines - 1) * sizeOf(text);
  text.setAttribute("y", `${Number(text.getAttribute("y")) + drop}`);
  text.setAttribute("font-size", `${size}`);
}

/** The copy is half a page wide, or wider if its words need that. @param {SVGSVGElement} picture */
function copyForPaper(picture) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  copy.querySelector("use")?.replaceWith(...element("cell-labels").cloneNode(true).childNodes);
  const texts = [...copy.querySelectorAll("text")].filter((text) => text.textContent);
  const { width } = picture.viewBox.baseVal;
  const wanted = texts.reduce((most, text) => Math.max(most, LEAST_LETTERS / sizeOf(text)), Math.min(1, HALF_WIDTH / width));
  const scale = Math.min(wanted, LARGEST_SCALE, PAPER_WIDTH / width);
  for (const text of texts) if (LEAST_LETTERS / sizeOf(text) > scale) enlarge(text, LEAST_LETTERS / scale);
  copy.style.width = `${width * scale}px`;
  copy.classList.add("paper");
  return copy;
}

function removeCopies() {
  for (const copy of document.querySelectorAll("svg.paper")) copy.remove();
}

export function prepareForPrinting() {
  addEventListener("beforeprint", () => {
    removeCopies();
    const pictures = /** @type {NodeListOf<SVGSVGElement>} */ (document.querySelectorAll("main svg[viewBox]"));
    for (const picture of pictures) picture.after(copyForPaper(picture));
    // There is no time to draw a chart again, so the paper gets the heatmap that the screen has.
    document.body.classList.toggle("narrow", Boolean(document.getElementById("heatmap-narrow")?.offsetParent));
  });
  addEventListener("afterprint", removeCopies);
}
