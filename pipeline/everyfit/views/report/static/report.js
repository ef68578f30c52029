// Draws the charts, and hands the heatmaps to the explorer.

const { charts, explorer } = JSON.parse(document.getElementById("data").textContent);
const documents = {};
for (const [id, item] of Object.entries(charts)) {
  const [view] = await Bokeh.embed.embed_item(item, id);
  documents[id] = view.model.document;
}
if (explorer) {
  explore(explorer, documents["heatmap-wide"], documents["heatmap-narrow"]);
}
document.body.dataset.ready = "";
