// The heatmap, its controls and the chosen board. Cells are numbered in reading order.

function explore({ across, down, turned, noun, solution, layers, dates, album }, wide, narrow) {
  const element = (id) => document.getElementById(id);
  const radios = [...document.querySelectorAll("input[name=layer]")];
  const unreal = new Set(dates?.unreal);
  const shorts = layers.map((each) => new Set(each.short));
  const cells = layers[0].counts.map((_, at) => at);
  const column = (at) => at % across.length;
  const row = (at) => Math.floor(at / across.length);
  const plural = (number, word) => `${number.toLocaleString("en")} ${word}${number === 1 ? "" : "s"}`;
  let layer = null;
  let cell = null;

  function title(at) {
    const labels = [across[column(at)], down[row(at)]];
    return layers[layer].title.map((word) => (typeof word === "number" ? labels[word] : word)).join("");
  }

  function countText(at) {
    const { counts, targets } = layers[layer];
    if (!targets[at]) return "Not part of this run";
    if (counts[at] === null) return "Not counted yet";
    const short = shorts[layer].has(at);
    const found = counts[at] || short ? plural(counts[at], solution) : "No solution";
    return `${short ? "≥ " : ""}${found}${targets[at] > 1 ? ` over ${plural(targets[at], noun)}` : ""}`;
  }

  // On a phone a broad heatmap stands on its side.
  function fill(name, listed, more = {}) {
    const [x, y] = [listed.map(column), listed.map(row)];
    wide.get_model_by_name(name).data = { x, y, ...more };
    narrow.get_model_by_name(name).data = turned ? { x: y, y: x, ...more } : { x, y, ...more };
  }

  function showLayer() {
    const { counts, short } = layers[layer];
    // Each layer has its own scale: on a shared one, a hard weekday would be all one shade.
    const high = counts.reduce((most, count) => Math.max(most, count), 1);
    for (const chart of [wide, narrow]) chart.get_model_by_name("shades").high = high;
    fill("cells", cells, {
      count: counts.map((count) => count || NaN),
      text: cells.map((at) => `${title(at)}: ${countText(at)}${unreal.has(at) ? " (no such date)" : ""}`),
    });
    fill("none", cells.filter((at) => counts[at] === 0 && !shorts[layer].has(at)));
    fill("short", short);
    fill("unreal", [...unreal]);
    radios.forEach((radio, at) => (radio.checked = at === layer));
    if (element("layer")) element("layer").selectedIndex = layer;
  }

  function showCell() {
    const { counts, boards, targets } = layers[layer];
    const [shown, parts] = album.boards[boards[cell]] ?? [];
    const notes = unreal.has(cell) ? ["No year has this date."] : [];
    if (parts && targets[cell] > 1) notes.push(`The board shows ${shown}.`);
    if (!parts && counts[cell]) notes.push("The page has no room for this board; everyfit solve draws it.");
    element("chosen-title").textContent = title(cell);
    element("chosen-count").textContent = countText(cell);
    element("chosen-note").textContent = notes.join(" ");
    // The fragments are SVG whose words were escaped when it was drawn.
    const board = element("chosen-board");
    board.innerHTML = parts ? `${album.frame}${parts.map((part) => album.fragments[part]).join("")}</svg>` : "";
    board.firstChild?.setAttribute("aria-label", `A solution for ${shown}`);
    element("across").selectedIndex = column(cell);
    if (element("down")) element("down").selectedIndex = row(cell);
    fill("chosen", [cell]);
  }

  function choose(nextLayer, nextCell) {
    const changed = nextLayer !== layer;
    [layer, cell] = [nextLayer, nextCell];
    if (changed) showLayer();
    showCell();
  }

  function chooseByHand(nextLayer, nextCell) {
    if (dates) element("date").value = "";
    choose(nextLayer, nextCell);
  }

  // The layer and cell of a date, or null if the run leaves it out.
  function locate(date) {
    const [x, y] = [dates.days.indexOf(date.getDate()), dates.months.indexOf(date.getMonth() + 1)];
    const weekday = dates.weekdays.indexOf(date.getDay() + 1);
    if (x < 0 || y < 0 || (weekday < 0 && dates.weekdays.length)) return null;
    return [layers.length > 1 ? weekday + 1 : 0, y * across.length + x];
  }

  element("date")?.addEventListener("change", ({ target }) => {
    if (!target.value) return;
    const place = locate(new Date(`${target.value}T12:00`));
    if (place) return choose(...place);
    element("chosen-title").textContent = target.value;
    element("chosen-count").textContent = "Not part of this run";
    for (const id of ["chosen-board", "chosen-note"]) element(id).replaceChildren();
    fill("chosen", []);
  });
  for (const id of ["across", "down"]) {
    element(id)?.addEventListener("change", () =>
      chooseByHand(layer, (element("down")?.selectedIndex ?? 0) * across.length + element("across").selectedIndex),
    );
  }
  element("layer")?.addEventListener("change", ({ target }) => chooseByHand(target.selectedIndex, cell));
  radios.forEach((radio, at) => radio.addEventListener("change", () => chooseByHand(at, cell)));
  for (const button of document.querySelectorAll("button[data-cell]")) {
    button.addEventListener("click", () => {
      chooseByHand(Number(button.dataset.layer), Number(button.dataset.cell));
      element("chosen").scrollIntoView({ block: "center" });
    });
  }
  addEventListener("cell", ({ detail }) => {
    const onPhone = element("heatmap-narrow").offsetParent !== null;
    const [x, y] = (turned && onPhone ? [...detail].reverse() : detail).map(Math.round);
    if (!(x >= 0 && x < across.length && y >= 0 && y < down.length)) return;
    chooseByHand(layer, y * across.length + x);
    element("chosen").scrollIntoView({ block: "nearest", behavior: "smooth" });
  });

  const today = dates && locate(new Date());
  const firstSolved = Math.max(0, layers[0].counts.findIndex(Boolean));
  choose(...(today && layers[today[0]].counts[today[1]] ? today : [0, firstSolved]));
}
