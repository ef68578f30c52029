// Choosing a target, and showing its count and its board. All that is shown follows from one choice.

import { Calendar, daysOf, inWords, readDate, spell, today } from "./dates.js";
import { element, figure, linkButton, list, make, plural } from "./elements.js";
import { Heatmap } from "./heatmap.js";

/**
 * @typedef {import("./dates.js").Place} Place
 *
 * @typedef {object} Layer each list but `title` and `short` has a value for each cell
 * @property {(string | number)[]} title words, with 0 and 1 for the labels of the axes
 * @property {number[]} targets
 * @property {(number | null)[]} counts
 * @property {number[]} short the cells whose count was cut short
 * @property {string} name
 * @property {(number | null)[]} boards
 *
 * @typedef {object} Album
 * @property {string} empty the board, less its closing tag
 * @property {string[]} drawings SVG, whose words were escaped when it was drawn
 * @property {number[][]} parts a drawing, and how far it slides
 * @property {[string, number[], number[]][]} boards a title, the open cells' parts and the pieces'
 *
 * @typedef {object} Targets
 * @property {string[]} across
 * @property {string[]} down
 * @property {boolean} turned
 * @property {boolean} sparse no cell has two targets, so the heatmap always shows the totals
 * @property {string} noun
 * @property {string} solution
 * @property {Layer[]} layers the totals come first
 * @property {import("./dates.js").Dates | null} dates
 * @property {Album} album
 */

const HARDEST = 10;

/** @param {Targets} targets @param {Record<string, import("./heatmap.js").Chart>} charts */
export function explore({ across, down, turned, sparse, noun, solution, layers, dates, album }, charts) {
  const heatmap = new Heatmap(charts, across.length, turned);
  const calendar = dates && new Calendar(dates, layers);
  const field = /** @type {HTMLInputElement | null} */ (document.getElementById("date"));
  const radios = /** @type {HTMLInputElement[]} */ ([...document.getElementsByName("layer")]);
  const shorts = layers.map((each) => new Set(each.short));
  const cells = [...layers[0].counts.keys()];
  const unreal = dates?.unreal ?? [];

  let place = { layer: 0, cell: Math.max(0, layers[0].counts.findIndex(Boolean)) };
  let year = today().getUTCFullYear();
  let revealed = false;
  let layerChosen = false; // a weekday that the reader chose stays, until the reader chooses a whole date
  let dateMissing = false; // whether the page is saying that the field has no date
  let [shaded, listed] = [-1, -1]; // the layer in the heatmap, and the year in the table

  /** @param {Place} place */
  function title({ layer, cell }) {
    const labels = [across[cell % across.length], down[Math.floor(cell / across.length)]];
    return layers[layer].title.map((word) => (typeof word === "number" ? labels[word] : word)).join("");
  }

  /** @param {Place} place */
  function countText({ layer, cell }) {
    const [count, targets, short] = [layers[layer].counts[cell], layers[layer].targets[cell], shorts[layer].has(cell)];
    if (!targets) return "Not part of this run";
    if (count === null) return "Not counted yet";
    const found = count || short ? plural(count, solution) : "No solution";
    return `${short ? "≥ " : ""}${found}${targets > 1 ? ` over ${plural(targets, noun)}` : ""}`;
  }

  /** The place of a cell of the heatmap. @param {number} cell @param {number} layer */
  function placeOf(cell, layer) {
    return { layer: sparse ? layers.findLastIndex((each, at) => !at || each.targets[cell]) : layer, cell };
  }

  /** @param {number} layer */
  function showLayer(layer) {
    const { counts, short, name } = layers[layer];
    element("heatmap-layer").textContent = layers.length > 1 && !sparse ? `: ${name}` : "";
    const tips = cells.map((cell) => {
      const here = placeOf(cell, layer);
      return `${title(here)}: ${countText(here)}${unreal.includes(cell) ? " (no such date)" : ""}`;
    });
    heatmap.shade(counts, tips);
    heatmap.fill("none", cells.filter((cell) => counts[cell] === 0 && !shorts[layer].has(cell)));
    heatmap.fill("short", short);
    heatmap.fill("unreal", unreal);
  }

  /** @param {string} heading @param {string} count @param {number | null} board @param {(string | Node)[]} notes */
  function showBoard(heading, count, board, notes) {
    const now = calendar?.locate(today());
    const hidden = board !== null && !revealed && !!now && board === layers[now.layer].boards[now.cell];
    const [name, open, pieces] = board === null ? ["", [], []] : album.boards[board];
    const parts = [...open, ...(hidden ? [] : pieces)].map((part) => album.parts[part]);
    const drawn = parts.map(([at, x, y]) => `<g transform="translate(${x} ${y})">${album.drawings[at]}</g>`);
    // There is always a board, so that nothing below it moves.
    const holder = element("chosen-board");
    holder.innerHTML = `${album.empty}${drawn.join("")}</svg>`;
    holder.className = name ? "" : "faded";
    holder.children[0].setAttribute("aria-label", name && !hidden ? `A solution for ${name}` : "The empty board");
    element("reveal").hidden = !hidden;
    element("chosen-title").textContent = heading;
    element("chosen-count").textContent = count;
    element("chosen-note").replaceChildren(...notes);
    element("to-board").textContent = `${heading}: ${count} ↑`;
  }

  /** How a place that is no date of the year differs from one. */
  function yearNote() {
    if (unreal.includes(place.cell)) return ["No year has this date."];
    if (!calendar?.dates.layers[place.layer]) return [];
    const date = calendar.inYear(place.cell, year);
    if (!date) return [`${year} has no such date.`];
    if (!calendar.locate(date)) return [`${inWords(date)} is not part of this run.`];
    return [`In ${year} this day is `, linkButton(inWords(date), () => chooseWholeDate(date)), "."];
  }

  /** @param {Place} next @param {Date | null} date the one that it stands for */
  function show(next, date) {
    dateMissing = false;
    [place, year] = [next, date?.getUTCFullYear() ?? dates?.layers[next.layer]?.year ?? year];
    const { layer, cell } = place;
    const [count, board] = [layers[layer].counts[cell], layers[layer].boards[cell]];
    const notes = date ? [`${inWords(date)}.`] : yearNote();
    if (board !== null && layers[layer].targets[cell] > 1) notes.push(` The board shows ${album.boards[board][0]}.`);
    if (board === null && count) notes.push(" The page holds no solution of this one; everyfit solve draws one.");
    showBoard(title(place), countText(place), board, notes);

    const positions = { across: cell % across.length, down: Math.floor(cell / across.length), layer };
    for (const [id, selectedIndex] of Object.entries(positions)) Object.assign(list(id) ?? {}, { selectedIndex });
    radios.forEach((radio, at) => (radio.checked = at === layer));
    // Setting the field as it is typed in would undo the typing.
    if (field && (!date || field.value !== spell(date))) field.value = date ? spell(date) : "";
    if (shaded !== (sparse ? 0 : layer)) showLayer((shaded = sparse ? 0 : layer));
    heatmap.fill("chosen", [cell]);
    if (listed !== year) showYear((listed = year));
  }

  /** @param {string} heading @param {string} reason */
  function showNothing(heading, reason) {
    showBoard(heading, reason, null, []);
    heatmap.fill("chosen", []);
  }

  /** @param {Date} date */
  function showDate(date) {
    const found = calendar?.locate(date);
    if (found) return show(found, date);
    if (field && field.value !== spell(date)) field.value = spell(date);
    showNothing(spell(date), "Not part of this run");
  }

  /** @param {number} year */
  function showYear(year) {
    const choice = list("year");
    if (!choice || !calendar) return;
    const coming = Array.from({ length: 12 }, (_, at) => today().getUTCFullYear() - 1 + at);
    const years = [...new Set([year, ...(calendar.dates.years.length ? calendar.dates.years : coming)])];
    choice.replaceChildren(...years.sort((a, b) => a - b).map((each) => new Option(`${each}`)));
    choice.value = `${year}`;
    const days = daysOf(year);
    const counted = days.flatMap((date) => {
      const at = calendar.locate(date);
      const count = at && layers[at.layer].counts[at.cell];
      return at && count !== null ? [{ date, at, count, short: shorts[at.layer].has(at.cell) }] : [];
    });
    const known = counted.filter(({ short }) => !short).sort((a, b) => a.count - b.count);
    const [none, short] = [known.filter((day) => !day.count).length, counted.length - known.length];
    const part = counted.length === days.length ? "all" : `${counted.length} of the`;
    element("year-note").textContent = [
      `The run has ${part} ${days.length} dates of ${year}.`,
      none ? `${plural(none, "date")} cannot be solved.` : "",
      short ? `${plural(short, "date")} reached the limit, and cannot be ranked.` : "",
    ].join(" ");
    const listing = [...known.slice(0, Math.min(none, HARDEST)), ...known.slice(none, none + HARDEST)];
    const rows = listing.map(({ date, at, count }) => {
      const link = linkButton(title(at), () => (chooseWholeDate(date), bringUp()));
      return make("tr", "", make("td", "", link), make("td", "number", figure(count)));
    });
    element("year-dates").replaceChildren(...rows);
  }

  // The address holds the choice, so that Back, a reload and a link all return to it.
  /** @param {Date} date */
  function chooseDate(date) {
    history.replaceState(null, "", `#date=${spell(date)}`);
    showDate(date);
  }

  /** @param {Date} date */
  function chooseWholeDate(date) {
    layerChosen = false;
    chooseDate(date);
  }

  /** @param {number} layer */
  function chooseLayer(layer) {
    layerChosen = true;
    choose({ ...place, layer });
  }

  /** @param {Place} next @param {boolean} follow whether the weekday may change, to that of the real date */
  function choose(next, follow = false) {
    const date = calendar?.dateAt(next, year, follow);
    if (date) return chooseDate(date);
    history.replaceState(null, "", `#at=${next.layer},${next.cell},${year}`);
    show(next, null);
  }

  function showAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const [layer, cell, inYear] = /^\d+,\d+,[1-9]\d{0,3}$/.exec(asked.get("at") ?? "")?.[0].split(",").map(Number) ?? [];
    if (layer < layers.length && cell < cells.length) {
      year = inYear;
      layerChosen = true;
      return show({ layer, cell }, null);
    }
    const opening = calendar?.opening();
    if (opening) showDate(opening);
    else show(placeOf(place.cell, 0), null);
    const linked = calendar && asked.get("date");
    if (!linked) return;
    const date = readDate(linked);
    if (date) showDate(date);
    else showNothing("No such date", "Check the day, month and year");
  }

  /** A browser gives no value for half a date or for 31 April, and does not say which it has. @param {HTMLInputElement} field */
  function readField(field) {
    const date = readDate(field.value);
    dateMissing = !date;
    if (date) chooseWholeDate(date);
    else if (field.validity.badInput) showNothing("Not a date yet", "Check the day, month and year");
    else showNothing("No date chosen", "Choose one above");
  }

  /** Scrolls only if the board is out of sight, and never for a tap on the heatmap. */
  function bringUp() {
    for (const id of ["chosen", "controls"]) element(id).scrollIntoView({ block: "nearest" });
  }

  field?.addEventListener("change", () => {
    readField(field);
    bringUp();
  });
  // A field that goes between empty and 31 April has no value before or after, and so no change.
  field?.addEventListener("keyup", () => (field.validity.badInput || dateMissing) && readField(field));
  for (const id of ["across", "down"]) {
    list(id)?.addEventListener("change", () => {
      const cell = (list("down")?.selectedIndex ?? 0) * across.length + (list("across")?.selectedIndex ?? 0);
      choose(placeOf(cell, place.layer), place.layer > 0 && !layerChosen);
      bringUp();
    });
  }
  list("layer")?.addEventListener("change", () => {
    chooseLayer(list("layer")?.selectedIndex ?? 0);
    bringUp();
  });
  // A click, unlike a change, comes even from the weekday that is already shown. The arrow keys click too.
  radios.forEach((radio, layer) => radio.addEventListener("click", () => chooseLayer(layer)));
  list("year")?.addEventListener("change", () => {
    year = Number(list("year")?.value);
    const same = calendar?.inYear(place.cell, year);
    const date = [...(same ? [same] : []), ...daysOf(year)].find((each) => calendar?.locate(each));
    if (date) chooseWholeDate(date);
    else showYear((listed = year));
  });
  for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("button[data-cell]"))) {
    button.addEventListener("click", () => {
      choose({ layer: Number(button.dataset.layer), cell: Number(button.dataset.cell) });
      bringUp();
    });
  }
  heatmap.onTap(down.length, (cell) => {
    choose(placeOf(cell, place.layer));
    element("to-board").hidden = false;
  });
  element("to-board").addEventListener("click", () => {
    element("to-board").hidden = true;
    bringUp();
  });
  element("reveal").addEventListener("click", () => {
    revealed = true;
    showAddress();
  });
  addEventListener("hashchange", showAddress);
  showAddress();
}
