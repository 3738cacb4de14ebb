// A game under way or over: its drawing, with the players, the prompt, the moves and the chat.

/** @import { State } from "protocol" */
/** @import { App } from "../main.js" */
/** @import { Visit } from "../net/visit.js" */

import { classes, h, refresh } from "../dom.js";
import { pointOut } from "../games/grid.js";
import { drawingOf, writtenMove } from "../games/index.js";
import { t } from "../i18n.js";
import { ratingChange } from "../wording.js";
import { roomHeading } from "./heading.js";
import { createPlates } from "./plates.js";
import { promptFor } from "./prompt.js";
import { dealProof } from "./proof.js";

/**
 * @param {App} app
 * @param {Visit} visit
 * @param {HTMLElement} chat
 * @param {State} first
 */
export function createTable({ connection, games, until }, visit, chat, first) {
  const drawing = drawingOf(first.game);
  const isBoardGame = games.some((info) => info.game === first.game && info.board_game);
  const plates = createPlates(first.seats.length, drawing, until);
  // From one's own seat round the table, in the order of play.
  const nearest = visit.own.state?.you ?? 0;
  const around = plates.elements.map(
    (_, step) => plates.elements[(nearest + step) % first.seats.length],
  );
  around.forEach((plate, step) => (plate.dataset.side = `${step}`));
  const field = drawing.create({
    play: (move) => visit.play(move),
    plates: plates.elements,
    until,
  });

  const [heading, status, buttons] = [
    h("div"),
    h("div", { class: "status" }),
    h("div", { class: "row" }),
  ];
  const prompt = h("div", { class: "prompt" }, status, buttons);
  const moves = h("ol", { class: "moves", tabindex: 0, "aria-label": t("table.moves") });
  const about = h("div", { class: "panel about" }, heading, moves);
  const seatedBeside = drawing.seatsPlayers ? [] : around;
  const element = h(
    "div",
    {},
    h("div", { class: "stage" }, field.element),
    seatedBeside,
    prompt,
    about,
    chat,
  );
  /** @type {State | undefined} */
  let last;
  /** @type {import("protocol").Hint | undefined} */
  let hint;
  /** @type {string | undefined} What the result did to the player's rating. */
  let rating;
  connection.listen((news) => {
    if (news.type === "hint" && news.room === last?.room) hint = news;
    else if (news.type === "profile") rating = ratingChange(news, first.room);
    else return;
    if (last) show(last);
  }, until);

  /** @param {State} state */
  function show(state) {
    element.className = classes({
      table: true,
      wide: drawing.seatsPlayers,
      watching: state.you == null,
      offline: !visit.online,
    });
    plates.show(state, visit.online);
    field.show(state, last);
    if (hint?.ply !== state.ply || state.result) hint = undefined;
    pointOut(field.element, hint?.move);

    const { headline, detail, buttons: offered = [] } = promptFor(state, visit, isBoardGame);
    prompt.className = classes({
      panel: true,
      prompt: true,
      yours: state.legal.length > 0,
      over: state.result,
    });
    refresh(
      status,
      h("h2", {}, headline),
      h(
        "p",
        { role: "status" },
        hint ? t("past.hint", { best: writtenMove(drawing, hint.move) }) : detail,
        rating && [" ", h("strong", {}, rating)],
      ),
    );
    refresh(buttons, offered);
    refresh(heading, roomHeading(state));
    if (state.ply !== last?.ply) {
      refresh(
        moves,
        state.moves.map((move) => h("li", {}, writtenMove(drawing, move))),
      );
      moves.scrollTop = moves.scrollHeight;
    }
    if (state.deal?.seed && state.ply > 0 && !last?.deal?.seed) about.append(dealProof(state));
    if (state.rated && !state.unrated && state.result && !last?.result && state.you != null) {
      connection.ask({ type: "profile" }).catch(() => {});
    }
    last = state;
  }
  return { element, show };
}
