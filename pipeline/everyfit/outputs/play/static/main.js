// Joins the parts, and opens the position that the address names.

import { followAddress, listenToHistory, writeAddress } from "./address.js";
import { drawBoard } from "./board.js";
import { drawChooser, listenToChooser } from "./chooser.js";
import { unmarkOrUndo } from "./copying.js";
import { byId, onPress } from "./dom.js";
import { hint, setPieces, show, takeBackWrong } from "./game.js";
import { listenToKeys } from "./keys.js";
import { linkTo } from "./link.js";
import { reorient } from "./moves.js";
import { listenToPointer } from "./pointer.js";
import { changed, state, watch } from "./state.js";
import { drawStatus } from "./status.js";
import { ignoreSecondTaps } from "./taps.js";
import { drawTray } from "./tray.js";

/** The link always names its date, since it may be opened on another day. */
async function share() {
  const url = new URL(linkTo(state.position), location.href).href;
  try {
    if (navigator.canShare?.({ url })) return await navigator.share({ title: document.title, url });
    await navigator.clipboard.writeText(url);
    changed({ note: "The link to this position is copied." });
  } catch {
    history.replaceState(history.state, "", url);
    changed({ note: "The address of this page is the link to this position." });
  }
}

for (const draw of [drawBoard, drawTray, drawChooser, drawStatus, writeAddress]) watch(draw);
ignoreSecondTaps();
listenToPointer();
listenToKeys();
listenToChooser();
listenToHistory();
onPress("hint", hint);
onPress("take-back", takeBackWrong);
onPress("undo", unmarkOrUndo);
onPress("clear", () => setPieces([]));
onPress("turn", () => reorient("turn"));
onPress("flip", () => reorient("flip"));
onPress("solutions", () => show(state.shown ? null : 0));
onPress("next", () => show((state.shown?.index ?? 0) + 1));
onPress("previous", () => show((state.shown?.index || state.count) - 1));
onPress("share", share);
onPress("help-open", () => {
  byId("help", HTMLDialogElement).showModal();
  writeAddress();
});
followAddress();
