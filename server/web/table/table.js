// A game under way or over: its board or cards, the players, the prompt, the moves and the chat.

/** @import { State } from "protocol" */
/** @import { App } from "../main.js" */
/** @import { RoomSession } from "../net/room-session.js" */

import { notePlayed } from "../account.js";
import { classes, div, h, refresh } from "../dom.js";
import { ratingChange } from "../format.js";
import { markMove, rendererFor, writtenMove } from "../games/index.js";
import { t } from "../i18n.js";
import { isSamePosition } from "../position.js";
import { createActionRow } from "./actions.js";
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

  const [heading, headline, detail] = [h("div"), h("h2"), h("p", { role: "status" })];
  const [answers, actions] = [createActionRow(), createActionRow()];
  const status = div("status", headline, detail, answers.element);
  const prompt = h("div", { tabindex: -1 }, status, actions.element);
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
    const hasMoved = !isSamePosition(state, last);
    if (hasMoved || hint?.ply !== state.ply || state.result) hint = undefined;
    markMove(gameView.element, "suggested", hint?.move);
    markMove(gameView.element, "pending", session.pending?.move);

    const wanted = promptFor(state, session, isBoardGame);
    prompt.toggleAttribute("data-focus-home", Boolean(state.result));
    prompt.className = classes({
      panel: true,
      prompt: true,
      yours: state.legal.length > 0,
      over: state.result,
    });
    const hintText =
      hint && !session.pending && t("table.hint_is", { best: writtenMove(renderer, hint.move) });
    refresh(headline, wanted.headline);
    refresh(detail, hintText || wanted.detail, rating && [" ", h("strong", {}, rating)]);
    answers.show(wanted.answers ?? []);
    actions.show(wanted.actions ?? []);
    refresh(heading, roomHeading(state));
    if (hasMoved) {
      refresh(
        moves,
        state.moves.map((move) => h("li", {}, writtenMove(renderer, move))),
      );
      moves.scrollTop = moves.scrollHeight;
    }
    if (state.deal?.seed && state.ply > 0 && !last?.deal?.seed) roomInfo.append(dealCheck(state));
    if (state.result && !last?.result && state.you != null) {
      if (state.ply > 0) notePlayed(connection);
      if (state.rated && !state.unrated) connection.request({ type: "profile" }).catch(() => {});
      // On a small screen the result would be out of sight.
      if (last) prompt.scrollIntoView({ block: "nearest" });
    }
    last = state;
  }
  return { element, show };
}
