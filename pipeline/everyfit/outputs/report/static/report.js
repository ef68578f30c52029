// Draws the charts, and starts the parts of the page that the run has.

import { element } from "./elements.js";
import { explore } from "./explorer.js";
import { prepareForPrinting } from "./paper.js";
import { browse } from "./ranking.js";

const { charts, explorer, ranking } = JSON.parse(element("data").textContent ?? "");
const { embed } = Reflect.get(window, "Bokeh");
/** @type {Record<string, import("./heatmap.js").Chart>} */
const documents = {};
for (const [id, item] of Object.entries(charts)) {
  const [view] = await embed.embed_item(item, id);
  documents[id] = view.model.document;
}
if (explorer) explore(explorer, documents);
if (ranking) browse(ranking);
prepareForPrinting();
document.body.dataset.ready = "";
