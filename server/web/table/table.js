// A game under way or over: its board or cards, the players, the prompt, the moves and the chat.

/** @import { State } from "protocol" */
/** @import { App } from "../main.js" */
/** @import { RoomSession } from "../net/room-session.js" */

import { classes, div, h, refresh } from "../dom.js";
import { ratingChange } from "../format.js";
import { highlightCell } from "../games/grid.js";
import { rendererFor, writtenMove } from "../games/index.js";
import { t } from "../i18n.js";
import { dealCheck } from "./deal-check.js";
import { roomHeading } from "./heading.js";
import { promptFor } from "./prompt.js";
import { createSeatPanels } from "./seat-panels.js";

/**
 * @param {App} app
 * @param {RoomSession} session
 * @param {HTMLElement} chat
 * @param {State} first
 */
export function createTable({ connection, games, signal }, session, chat, first) {
  const renderer = rendererFor(first.game);
  const isBoardGame = games.some((info) => info.game === first.game && info.board_game);
  const seatPanels = createSeatPanels(first.seats.length, renderer, signal);
  // From one's own seat round the table, in the order of play.
  const ownSeat = session.own.state?.you ?? 0;
  const around = seatPanels.elements.map(
    (_, step) => seatPanels.elements[(ownSeat + step) % first.seats.length],
  );
  around.forEach((panel, step) => (panel.dataset.side = `${step}`));
  const gameView = renderer.create({
    play: (move) => session.play(move),
    seatPanels: seatPanels.elements,
    signal,
  });

  const [heading, status, buttons] = [h("div"), div("status"), div("row")];
  const prompt = div("prompt", status, buttons);
  const moves = h("ol", { class: "moves", tabindex: 0, "aria-label": t("table.moves") });
  const roomInfo = div("panel room-info", heading, moves);
  const sidePanels = renderer.placesSeatPanels ? [] : around;
  const element = h(
    "div",
    {},
    div("play-area", gameView.element),
    sidePanels,
    prompt,
    roomInfo,
    chat,
  );
  /** @type {State | undefined} */
  let last;
  /** @type {import("protocol").Hint | undefined} */
  let hint;
  /** @type {string | undefined} What the result did to the player's rating. */
  let rating;
  connection.listen((event) => {
    if (event.type === "hint" && event.room === last?.room) hint = event;
    else if (event.type === "profile") rating = ratingChange(event, first.room);
    else return;
    if (last) show(last);
  }, signal);

  /** @param {State} state */
  function show(state) {
    element.className = classes({
      table: true,
      wide: renderer.placesSeatPanels,
      watching: state.you == null,
      offline: !session.online,
    });
    seatPanels.show(state, session.online);
    gameView.show(state, last);
    if (hint?.ply !== state.ply || state.result) hint = undefined;
    highlightCell(gameView.element, hint?.move);

    const { headline, detail, buttons: offered = [] } = promptFor(state, session, isBoardGame);
    prompt.className = classes({
      panel: true,
      prompt: true,
      yours: state.legal.length > 0,
      over: state.result,
    });
    const text = hint ? t("table.hint_is", { best: writtenMove(renderer, hint.move) }) : detail;
    const change = rating && [" ", h("strong", {}, rating)];
    refresh(status, h("h2", {}, headline), h("p", { role: "status" }, text, change));
    refresh(buttons, offered);
    refresh(heading, roomHeading(state));
    if (state.ply !== last?.ply) {
      refresh(
        moves,
        state.moves.map((move) => h("li", {}, writtenMove(renderer, move))),
      );
      moves.scrollTop = moves.scrollHeight;
    }
    if (state.deal?.seed && state.ply > 0 && !last?.deal?.seed) roomInfo.append(dealCheck(state));
    if (state.rated && !state.unrated && state.result && !last?.result && state.you != null) {
      connection.request({ type: "profile" }).catch(() => {});
    }
    last = state;
  }
  return { element, show };
}
